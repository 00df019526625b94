//! Turns a `Plka`, which writes itself, into the reader that the HTTP client pulls from.

use std::io::{self, Cursor, Read, Write};
use std::sync::mpsc::{sync_channel, Receiver, SyncSender};

use crate::Plka;

/// With a chunk of about a mebibyte, encoding runs ahead of the socket in flat memory.
const CHUNKS_AHEAD: usize = 4;

/// Runs `send` on the file's bytes, encoded on another thread. Fails if the file can't be read.
pub fn stream<T>(file: &Plka, report: &dyn Fn(u64), send: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
    let (chunks, received) = sync_channel(CHUNKS_AHEAD);
    std::thread::scope(|scope| {
        let encoder = scope.spawn(move || file.write_to(ChunkWriter(chunks)));
        let mut reader = ChunkReader { received, chunk: Cursor::default(), sent: 0, size: file.size(), report };
        let outcome = send(&mut reader);
        drop(reader);
        match encoder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
            // A broken pipe means that `send` stopped reading, and its outcome says why.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
            _ => Ok(outcome),
        }
    })
}

struct ChunkWriter(SyncSender<Vec<u8>>);

impl Write for ChunkWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(1 << 20)];
        self.0.send(chunk.to_vec()).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct ChunkReader<'a> {
    received: Receiver<Vec<u8>>,
    chunk: Cursor<Vec<u8>>,
    sent: u64,
    size: u64,
    report: &'a dyn Fn(u64),
}

impl ChunkReader<'_> {
    fn chunk_is_spent(&self) -> bool {
        self.chunk.position() == self.chunk.get_ref().len() as u64
    }
}

impl Read for ChunkReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.sent == self.size {
            return Ok(0);
        }
        while self.chunk_is_spent() {
            self.chunk = Cursor::new(self.received.recv().map_err(|_| io::ErrorKind::UnexpectedEof)?);
        }
        let count = self.chunk.read(buffer)?;
        self.sent += count as u64;
        if self.chunk_is_spent() {
            (self.report)(self.sent);
        }
        Ok(count)
    }
}
