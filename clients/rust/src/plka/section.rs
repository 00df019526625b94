//! The container: a file header, then tagged sections padded to 16 bytes.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use zksync_bellman::bn256::Fr;
use zksync_bellman::{PrimeField, PrimeFieldRepr};

const VERSION: u32 = 1;
const HEADER_BYTES: u64 = 16;
const ALIGNMENT: u64 = 16;
const SCALAR_BYTES: usize = 32;

/// A concrete type, so that writing one cell is an inlined copy and not a virtual call.
pub type Out<'w> = BufWriter<&'w mut dyn Write>;

type Payload<'a> = dyn Fn(&mut Out) -> io::Result<()> + Send + Sync + 'a;

pub struct Section<'a> {
    tag: &'static [u8; 4],
    length: u64,
    payload: Box<Payload<'a>>,
}

impl<'a> Section<'a> {
    pub fn new(
        tag: &'static [u8; 4],
        length: usize,
        payload: impl Fn(&mut Out) -> io::Result<()> + Send + Sync + 'a,
    ) -> Self {
        Self { tag, length: length as u64, payload: Box::new(payload) }
    }

    /// A section of two runs of scalars, one after the other.
    pub fn scalars(tag: &'static [u8; 4], runs: [Cow<'a, [Fr]>; 2]) -> Self {
        Self::new(tag, (runs[0].len() + runs[1].len()) * SCALAR_BYTES, move |out| {
            runs.iter().flat_map(|run| run.iter()).try_for_each(|value| value.into_repr().write_le(&mut *out))
        })
    }

    /// A section of entries that are a u32 and a scalar, in ascending order.
    pub fn numbered_scalars(tag: &'static [u8; 4], entries: BTreeMap<u32, Fr>) -> Self {
        Self::new(tag, entries.len() * (4 + SCALAR_BYTES), move |out| {
            entries.iter().try_for_each(|(number, value)| {
                write_u32s(out, [*number])?;
                value.into_repr().write_le(&mut *out)
            })
        })
    }

    fn padding(&self) -> u64 {
        self.length.next_multiple_of(ALIGNMENT) - self.length
    }
}

pub fn file_size(sections: &[Section]) -> u64 {
    HEADER_BYTES + sections.iter().map(|section| HEADER_BYTES + section.length + section.padding()).sum::<u64>()
}

pub fn write_file(sections: &[Section], out: &mut Out) -> io::Result<()> {
    out.write_all(b"PLKA")?;
    write_u32s(out, [VERSION, sections.len() as u32, 0])?;
    for section in sections {
        out.write_all(section.tag)?;
        write_u32s(out, [0])?;
        out.write_all(&section.length.to_le_bytes())?;
        (section.payload)(out)?;
        out.write_all(&[0; ALIGNMENT as usize][..section.padding() as usize])?;
    }
    Ok(())
}

pub fn write_u32s(out: &mut Out, words: impl IntoIterator<Item = u32>) -> io::Result<()> {
    words.into_iter().try_for_each(|word| out.write_all(&word.to_le_bytes()))
}
