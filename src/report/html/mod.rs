//! The HTML report: one page that draws itself from the JSON report inside it.

use std::io::{self, Write};

use super::json;
use crate::model::Report;

const SCRIPT: &str = concat!(
    include_str!("data.js"),
    include_str!("charts.js"),
    include_str!("rows.js"),
    include_str!("trend.js"),
    include_str!("page.js")
);

pub fn write(report: &Report, sink: &mut dyn Write) -> io::Result<()> {
    let page = include_str!("page.html")
        .replace("/*STYLE*/", include_str!("style.css"))
        .replace("/*SCRIPT*/", SCRIPT);
    let mut data = Vec::new();
    json::write(report, &mut data)?;
    // With no `<` left in it, nothing in the data can end its element.
    let data = String::from_utf8_lossy(&data).replace('<', "\\u003c");
    sink.write_all(page.replacen("/*DATA*/", &data, 1).as_bytes())
}

pub fn matches(start: &str) -> bool {
    start.starts_with("<!doctype html>")
        && start.contains("<title>ojrun report</title>")
        && start.contains("require-trusted-types-for")
}
