//! What `ojrun grade` writes: the sheet, each student's feedback, and the summary on the terminal.

pub mod feedback;
mod machine_paths;
pub mod sheet;
pub mod stored;
pub mod summary;
