//! franklin-crypto depends on boojum, a large crate that needs nightly Rust, for its Goldilocks
//! gadgets alone. The examples use none of those, so this crate declares just the names they
//! mention. Its field has no values: nothing can be computed with it by mistake.

pub mod field {
    use std::marker::PhantomData;

    pub mod goldilocks {
        #[derive(Clone, Copy)]
        pub enum GoldilocksField {}

        #[derive(Clone, Copy)]
        pub enum GoldilocksExt2 {}
    }

    #[derive(Clone, Copy)]
    pub struct ExtensionField<F, const DEGREE: usize, E> {
        pub coeffs: [F; DEGREE],
        pub _marker: PhantomData<E>,
    }

    pub trait PrimeField: Sized {
        fn inverse(&self) -> Option<Self>;
    }

    pub trait U64Representable {
        fn as_u64_reduced(&self) -> u64;
        fn from_u64_unchecked(value: u64) -> Self;
    }

    impl PrimeField for goldilocks::GoldilocksField {
        fn inverse(&self) -> Option<Self> {
            match *self {}
        }
    }

    impl<E> PrimeField for ExtensionField<goldilocks::GoldilocksField, 2, E> {
        fn inverse(&self) -> Option<Self> {
            match self.coeffs[0] {}
        }
    }

    impl U64Representable for goldilocks::GoldilocksField {
        fn as_u64_reduced(&self) -> u64 {
            match *self {}
        }

        fn from_u64_unchecked(_: u64) -> Self {
            panic!("Goldilocks gadgets need the real boojum: remove the [patch] from Cargo.toml and build with nightly Rust")
        }
    }

    pub mod traits {
        pub mod field_like {
            pub trait PrimeFieldLike {
                type Base;
                type Context;

                fn zero(context: &mut Self::Context) -> Self;
                fn one(context: &mut Self::Context) -> Self;
                fn minus_one(context: &mut Self::Context) -> Self;
                fn constant(value: Self::Base, context: &mut Self::Context) -> Self;
                fn add_assign(&mut self, other: &Self, context: &mut Self::Context) -> &mut Self;
                fn sub_assign(&mut self, other: &Self, context: &mut Self::Context) -> &mut Self;
                fn mul_assign(&mut self, other: &Self, context: &mut Self::Context) -> &mut Self;
                fn square(&mut self, context: &mut Self::Context) -> &mut Self;
                fn negate(&mut self, context: &mut Self::Context) -> &mut Self;
                fn double(&mut self, context: &mut Self::Context) -> &mut Self;
                fn inverse(&self, context: &mut Self::Context) -> Self;
            }
        }
    }
}
