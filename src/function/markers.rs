//! The comments with which editor plugins and leetgo mark the code that they submit.

use std::ops::Range;

const STARTS: [&str; 3] = ["@lc code=start", "@lc code=begin", "leetcode submit region begin"];
const ENDS: [&str; 2] = ["@lc code=end", "leetcode submit region end"];

pub fn has_markers(text: &str) -> bool {
    marked_lines(text).is_some()
}

/// The bytes of the lines between the markers.
pub fn marked_lines(text: &str) -> Option<Range<usize>> {
    let marker = STARTS.iter().find_map(|start| text.find(start))?;
    let start = marker + text[marker..].find('\n')?;
    let marker = start + ENDS.iter().find_map(|end| text[start..].find(end))?;
    Some(start..text[..marker].rfind('\n')?)
}
