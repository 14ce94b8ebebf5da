//! Why a program cannot be run.

#[derive(Clone, Debug, strum::Display)]
pub enum BuildError {
    /// The compiler refused the source.
    #[strum(to_string = "{message}")]
    Rejected { message: String, log: Vec<String> },
    /// A toolchain is not installed.
    #[strum(to_string = "{0}")]
    Missing(String),
    /// ojrun or the machine failed.
    #[strum(to_string = "{0}")]
    Broken(String),
}

impl std::error::Error for BuildError {}

impl From<anyhow::Error> for BuildError {
    fn from(error: anyhow::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::Broken(format!("{error:#}")))
    }
}
