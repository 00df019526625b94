//! Runs a circuit's `synthesize` for its values alone, and no further than they are needed.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use zksync_bellman::bn256::{Bn256, Fr};
use zksync_bellman::plonk::better_better_cs::cs::{
    Circuit, ConstraintSystem, Gate, Index, LookupTableApplication, MainGate, MainGateTerm, MultiTableApplication,
    PlonkConstraintSystemParams, Variable,
};
use zksync_bellman::{Field, SynthesisError};

use crate::Error;

type Synthesized<T = ()> = Result<T, SynthesisError>;

/// The values of a circuit's first variables.
#[derive(Default)]
pub struct Values {
    pub inputs: Vec<Fr>,
    pub aux: Vec<Fr>,
    /// Whether the synthesis ran to its end.
    pub whole: bool,
}

/// The variables that a server can't solve. Numbers from 1 to `inputs` are the public inputs.
pub struct Given {
    pub inputs: usize,
    pub variables: Vec<u32>,
}

impl Given {
    fn index(&self, variable: u32) -> Index {
        match variable as usize {
            number if number <= self.inputs => Index::Input(number),
            number => Index::Aux(number - self.inputs),
        }
    }

    /// Inputs and aux variables are counted apart, since an input may be allocated at any time.
    fn counts(&self) -> Counts {
        self.variables.iter().fold(Counts::default(), |counts, variable| match self.index(*variable) {
            Index::Input(index) => Counts { inputs: counts.inputs.max(index), ..counts },
            Index::Aux(index) => Counts { aux: counts.aux.max(index), ..counts },
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Counts {
    inputs: usize,
    aux: usize,
}

impl Values {
    /// Synthesizes until each given variable has its value or, without any such list, to the end.
    pub fn of<P, C>(circuit: &C, until: Option<&Given>) -> Result<Self, Error>
    where
        P: PlonkConstraintSystemParams<Bn256> + 'static,
        C: Circuit<Bn256>,
    {
        let mut cs = ValueSystem::<P, C::MainGate> {
            values: Self::default(),
            // Stopping takes an unwind, which would end a process that is built with panic = "abort".
            stop_after: until.filter(|_| cfg!(panic = "unwind")).map(Given::counts),
            stopped: false,
            main_gate: Default::default(),
            aux_rows: 0,
            zero: None,
            one: None,
            tables: Vec::new(),
            params: PhantomData,
        };
        match panic::catch_unwind(AssertUnwindSafe(|| circuit.synthesize(&mut cs))) {
            // The circuit may have caught the unwind itself, and gone on or failed.
            Ok(_) if cs.stopped => Ok(cs.values),
            Ok(Ok(())) => Ok(Self { whole: true, ..cs.values }),
            Ok(Err(error)) => Err(Error::Synthesis(error)),
            Err(unwound) if unwound.is::<Stop>() => Ok(cs.values),
            Err(panic) => panic::resume_unwind(panic),
        }
    }

    /// The given variables' values, if all are here. The public inputs that are known go along, so that the
    /// server refuses to prove other ones.
    pub fn partial_witness(&self, given: &Given) -> Option<BTreeMap<u32, Fr>> {
        let known_inputs = 1..=self.inputs.len().min(given.inputs) as u32;
        let entry = |variable| Some((variable, self.get(given.index(variable))?));
        known_inputs.chain(given.variables.iter().copied()).map(entry).collect()
    }

    fn get(&self, index: Index) -> Option<Fr> {
        match index {
            Index::Aux(0) => Some(Fr::zero()),
            Index::Aux(index) => self.aux.get(index - 1).copied(),
            Index::Input(index) => self.inputs.get(index.checked_sub(1)?).copied(),
        }
    }
}

/// What a stopped synthesis unwinds with.
struct Stop;

/// Numbers variables and rows as bellman's `Assembly` does, and keeps no gate.
struct ValueSystem<P, G> {
    values: Values,
    stop_after: Option<Counts>,
    stopped: bool,
    main_gate: G,
    aux_rows: usize,
    zero: Option<Variable>,
    one: Option<Variable>,
    tables: Vec<(String, Arc<LookupTableApplication<Bn256>>)>,
    params: PhantomData<P>,
}

impl<P: PlonkConstraintSystemParams<Bn256>, G: MainGate<Bn256>> ValueSystem<P, G> {
    /// Gadgets unwrap errors, so an `Err` would become a panic with a message. `resume_unwind` leaves through
    /// them without calling the panic hook. It happens once, and never during another unwind, because a gadget
    /// may still allocate when it is dropped.
    fn stop_if_done(&mut self) {
        let Values { inputs, aux, .. } = &self.values;
        let done = self.stop_after.is_some_and(|needed| aux.len() >= needed.aux && inputs.len() >= needed.inputs);
        if done && !self.stopped && !std::thread::panicking() {
            self.stopped = true;
            panic::resume_unwind(Box::new(Stop));
        }
    }

    fn constant(&mut self, value: Fr) -> Synthesized<Variable> {
        let variable = self.alloc(|| Ok(value))?;
        self.aux_rows += 1;
        Ok(variable)
    }
}

impl<P: PlonkConstraintSystemParams<Bn256>, G: MainGate<Bn256>> ConstraintSystem<Bn256> for ValueSystem<P, G> {
    type Params = P;
    type MainGate = G;

    fn alloc<F: FnOnce() -> Synthesized<Fr>>(&mut self, value: F) -> Synthesized<Variable> {
        self.stop_if_done();
        self.values.aux.push(value()?);
        Ok(Variable::new_unchecked(Index::Aux(self.values.aux.len())))
    }

    fn alloc_input<F: FnOnce() -> Synthesized<Fr>>(&mut self, value: F) -> Synthesized<Variable> {
        self.values.inputs.push(value()?);
        Ok(Variable::new_unchecked(Index::Input(self.values.inputs.len())))
    }

    fn get_value(&self, variable: Variable) -> Synthesized<Fr> {
        self.values.get(variable.get_unchecked()).ok_or(SynthesisError::AssignmentMissing)
    }

    fn get_dummy_variable() -> Variable {
        Variable::new_unchecked(Index::Aux(0))
    }

    fn get_explicit_zero(&mut self) -> Synthesized<Variable> {
        let zero = self.zero.map_or_else(|| self.constant(Fr::zero()), Ok)?;
        Ok(*self.zero.insert(zero))
    }

    fn get_explicit_one(&mut self) -> Synthesized<Variable> {
        let one = self.one.map_or_else(|| self.constant(Fr::one()), Ok)?;
        Ok(*self.one.insert(one))
    }

    fn get_main_gate(&self) -> &G {
        &self.main_gate
    }

    fn allocate_main_gate(&mut self, _: MainGateTerm<Bn256>) -> Synthesized {
        self.begin_gates_batch_for_step()
    }

    fn begin_gates_batch_for_step(&mut self) -> Synthesized {
        self.aux_rows += 1;
        Ok(())
    }

    fn new_gate_in_batch<T: Gate<Bn256>>(&mut self, _: &T, _: &[Fr], _: &[Variable], _: &[Fr]) -> Synthesized {
        Ok(())
    }

    fn allocate_variables_without_gate(&mut self, _: &[Variable], _: &[Fr]) -> Synthesized {
        Ok(())
    }

    fn apply_single_lookup_gate(&mut self, _: &[Variable], _: Arc<LookupTableApplication<Bn256>>) -> Synthesized {
        Ok(())
    }

    fn end_gates_batch_for_step(&mut self) -> Synthesized {
        Ok(())
    }

    fn add_table(&mut self, table: LookupTableApplication<Bn256>) -> Synthesized<Arc<LookupTableApplication<Bn256>>> {
        let table = Arc::new(table);
        self.tables.push((table.functional_name(), table.clone()));
        Ok(table)
    }

    fn get_table(&self, name: &str) -> Synthesized<Arc<LookupTableApplication<Bn256>>> {
        let found = self.tables.iter().find(|(known, _)| known == name);
        found.map(|(_, table)| table.clone()).ok_or(SynthesisError::AssignmentMissing)
    }

    fn add_multitable(&mut self, _: MultiTableApplication<Bn256>) -> Synthesized {
        Err(no_multi_tables())
    }

    fn get_multitable(&self, _: &str) -> Synthesized<Arc<MultiTableApplication<Bn256>>> {
        Err(SynthesisError::AssignmentMissing)
    }

    fn apply_multi_lookup_gate(&mut self, _: &[Variable], _: Arc<MultiTableApplication<Bn256>>) -> Synthesized {
        Err(no_multi_tables())
    }

    fn get_current_step_number(&self) -> usize {
        self.values.inputs.len() + self.aux_rows
    }

    fn get_current_aux_gate_number(&self) -> usize {
        self.aux_rows
    }
}

fn no_multi_tables() -> SynthesisError {
    std::io::Error::other("plonkd doesn't prove multi-tables").into()
}
