//! Tests of the binary, each in a folder of its own.

mod against;
mod baseline;
mod building;
mod bundled;
mod cargo_packages;
mod checkers;
mod comparing;
mod discovery;
mod files;
mod formats;
mod languages;
mod reporting;
mod running;
mod sandbox;
mod selection;
mod settings;
mod stopping;
mod support;
