//! The HTML report: one page, with its data and its script inside it.
//!
//! Everything that the page says is computed and worded here, as a `Page`. The script in `page/` only
//! lays that out, and filters and sorts the rows.

mod block;
mod cell;
mod chart;
mod column;
mod content;
mod detail;
mod findings;
mod heading;
mod jobs;
mod link;
mod problem;
mod ratios;
mod rows;
mod scale;
mod sizes;
mod solvers;
mod tone;

use std::io::{self, Write};

use crate::analysis::Allowed;
use crate::model::Report;
use content::Page;

/// The files share one scope. `scripts/check-html` reads their order from here.
const SCRIPT: &str = concat!(
    include_str!("page/types.js"),
    include_str!("page/elements.js"),
    include_str!("page/rows.js"),
    include_str!("page/detail.js"),
    include_str!("page/table.js"),
    include_str!("page/chart.js"),
    include_str!("page/blocks.js"),
    include_str!("page/pager.js"),
    include_str!("page/grid.js"),
    include_str!("page/list.js"),
    include_str!("page/filters.js"),
    include_str!("page/main.js")
);

pub fn write(report: &Report, allowed: Allowed, sink: &mut dyn Write) -> io::Result<()> {
    // With no `<` left in it, nothing in the data can end its element.
    let data = serde_json::to_string(&Page::of(report, allowed))?.replace('<', "\\u003c");
    let mut rest = include_str!("page/page.html");
    for (marker, text) in
        [("/*STYLE*/", include_str!("page/style.css")), ("/*DATA*/", &data), ("/*SCRIPT*/", SCRIPT)]
    {
        let (before, after) = rest.split_once(marker).expect("the page has each marker, in order");
        sink.write_all(before.as_bytes())?;
        sink.write_all(text.as_bytes())?;
        rest = after;
    }
    sink.write_all(rest.as_bytes())
}

/// The pages of all releases start with these. The script replaces the title.
pub fn matches(start: &str) -> bool {
    start.starts_with("<!doctype html>")
        && start.contains("<title>ojrun report</title>")
        && start.contains("require-trusted-types-for")
}
