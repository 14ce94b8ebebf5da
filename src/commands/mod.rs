//! The work behind the commands, apart from their arguments.

pub mod gate;
