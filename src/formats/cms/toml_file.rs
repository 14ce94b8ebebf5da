//! A TOML file whose errors name a line.

use std::path::PathBuf;

use anyhow::{Error, Result};
use serde::de::DeserializeOwned;
use toml::Spanned;

use crate::config::{error_at_span, parse_toml, read_settings_file};

pub struct TomlFile {
    pub path: PathBuf,
    pub text: String,
}

impl TomlFile {
    pub fn read(path: PathBuf) -> Result<Self> {
        Ok(Self { text: read_settings_file(&path)?, path })
    }

    pub fn keys<T: DeserializeOwned>(&self) -> Result<T> {
        parse_toml(&self.path, &self.text)
    }

    pub fn error(&self, message: impl AsRef<str>) -> Error {
        error_at_span(&self.path, &self.text, None, message.as_ref())
    }

    pub fn error_at<T>(&self, value: &Spanned<T>, message: impl AsRef<str>) -> Error {
        error_at_span(&self.path, &self.text, Some(value.span()), message.as_ref())
    }

    /// What `parse` makes of the text of a value, if there is one.
    pub fn parse<T: ToString, R>(
        &self,
        value: Option<&Spanned<T>>,
        parse: fn(&str) -> Result<R, String>,
    ) -> Result<Option<R>> {
        let Some(value) = value else { return Ok(None) };
        parse(&value.get_ref().to_string()).map(Some).map_err(|error| self.error_at(value, error))
    }
}
