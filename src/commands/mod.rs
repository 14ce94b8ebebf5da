//! The work behind the commands, apart from their arguments.

pub mod bless;
pub mod cluster;
pub mod gate;
pub mod init;
pub mod revision;
pub mod stress;
pub mod watch;
