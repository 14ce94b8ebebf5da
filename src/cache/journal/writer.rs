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

/// With the time that the disk takes, a crash still loses less than a second.
const INTERVAL: Duration = Duration::from_millis(400);
/// What is held back while the disk is full.
const MOST_PENDING: usize = 32 << 20;

pub struct Writer {
    shared: Arc<Mutex<Shared>>,
    /// Dropping it ends the thread.
    running: mpsc::Sender<()>,
    thread: JoinHandle<()>,
}

#[derive(Default)]
struct Shared {
    pending: Vec<u8>,
    /// Why the last write failed.
    fault: Option<String>,
}

impl Writer {
    pub fn start(folder: &Path, prefix: &str) -> io::Result<Self> {
        let suffix = format!(".{}", line::ENDING);
        let (file, _) =
            tempfile::Builder::new().prefix(prefix).suffix(&suffix).tempfile_in(folder)?.keep()?;
        // It tells other runs that the file is in use.
        let _ = file.try_lock();
        let shared = Arc::new(Mutex::new(Shared { pending: line::HEADER.into(), fault: None }));
        let ((running, stop), own, folder) = (mpsc::channel(), shared.clone(), folder.to_owned());
        let thread =
            thread::Builder::new().spawn(move || keep_writing(&file, &folder, &own, &stop))?;
        Ok(Self { shared, running, thread })
    }

    pub fn append(&self, line: &[u8]) {
        let pending = &mut self.shared.lock().pending;
        if pending.len() < MOST_PENDING {
            pending.extend(line);
        }
    }

    pub fn is_sound(&self) -> bool {
        self.shared.lock().fault.is_none()
    }

    /// Says why rows are missing from it, if they are.
    pub fn finish(self) -> Option<String> {
        drop(self.running);
        let _ = self.thread.join();
        self.shared.lock().fault.take()
    }
}

fn keep_writing(file: &File, folder: &Path, shared: &Mutex<Shared>, stop: &mpsc::Receiver<()>) {
    let (shared, mut length) = (|| shared.lock(), 0);
    loop {
        let is_last = stop.recv_timeout(INTERVAL) != Err(RecvTimeoutError::Timeout);
        let lines = std::mem::take(&mut shared().pending);
        // After a failure, the next try starts at the same place and so mends the torn line.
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
                let mut shared = shared();
                shared.fault = Some(format!(
                    "cannot write the journal in {}: {error}; `--resume` would run some rows again",
                    shown(folder)
                ));
                shared.pending.splice(..0, lines);
                if is_last { return } else { continue }
            }
        }
        length += lines.len() as u64;
        shared().fault = None;
        if is_last {
            return;
        }
    }
}
