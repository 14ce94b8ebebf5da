//! Writes a journal from a thread of its own, so that no worker waits for the disk.

use parking_lot::Mutex;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::line;
use crate::fs::shown;

/// The time between writes. With the disk's own delay, a crash loses less than a second.
const INTERVAL: Duration = Duration::from_millis(400);
/// The most bytes that wait in memory while the disk is full.
const MOST_PENDING: usize = 32 << 20;

pub struct Writer {
    shared: Arc<Mutex<Buffer>>,
    /// Dropping it ends the thread.
    running: mpsc::Sender<()>,
    thread: JoinHandle<()>,
}

#[derive(Default)]
struct Buffer {
    pending: Vec<u8>,
    /// Why the last write failed.
    error: Option<String>,
}

impl Writer {
    pub fn start(folder: &Path, prefix: &str) -> io::Result<Self> {
        let suffix = format!(".{}", line::EXTENSION);
        let (file, _) =
            tempfile::Builder::new().prefix(prefix).suffix(&suffix).tempfile_in(folder)?.keep()?;
        // The lock shows other runs that the file is in use.
        let _ = file.try_lock();
        let shared = Arc::new(Mutex::new(Buffer { pending: line::HEADER.into(), error: None }));
        let (running, stop) = mpsc::channel();
        let thread = thread::Builder::new().spawn({
            let shared = shared.clone();
            let folder = folder.to_owned();
            move || keep_writing(&file, &folder, &shared, &stop)
        })?;
        Ok(Self { shared, running, thread })
    }

    pub fn append(&self, line: &[u8]) {
        let pending = &mut self.shared.lock().pending;
        if pending.len() < MOST_PENDING {
            pending.extend(line);
        }
    }

    pub fn has_failed(&self) -> bool {
        self.shared.lock().error.is_some()
    }

    /// Writes the rest, and returns the reason if results are missing from the file.
    pub fn finish(self) -> Option<String> {
        drop(self.running);
        let _ = self.thread.join();
        self.shared.lock().error.take()
    }
}

fn keep_writing(file: &File, folder: &Path, shared: &Mutex<Buffer>, stop: &mpsc::Receiver<()>) {
    let mut length = 0;
    loop {
        let is_last = stop.recv_timeout(INTERVAL) != Err(RecvTimeoutError::Timeout);
        let lines = std::mem::take(&mut shared.lock().pending);
        // After a failure, the next try starts at the same place and so overwrites the incomplete line.
        match file.write_all_at(&lines, length) {
            // A short run need not wait for the disk: its report is written next.
            Ok(()) if is_last || lines.is_empty() => {}
            Ok(()) => {
                let _ = file.sync_data();
                if length == 0 {
                    let _ = File::open(folder).and_then(|folder| folder.sync_all());
                }
            }
            Err(error) => {
                let mut shared = shared.lock();
                shared.error = Some(format!(
                    "cannot write the journal in {}: {error}; `--resume` would run some rows again",
                    shown(folder)
                ));
                shared.pending.splice(..0, lines);
                if is_last { return } else { continue }
            }
        }
        length += lines.len() as u64;
        shared.lock().error = None;
        if is_last {
            return;
        }
    }
}
