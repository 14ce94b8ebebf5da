//! What the folders around a data file say about it.

use std::path::Path;

use crate::discover::conventions::is_for_tests;
use crate::formats::Listings;

/// The most folders between a data file and one that says something about it.
pub const MOST_LEVELS: usize = 2;

pub fn has_sources(listings: &Listings, folder: &Path) -> bool {
    listings.get(folder).is_some_and(|listing| !listing.sources.is_empty())
}

/// Whether a file lies in a folder such as `tests` or a little below it, apart from any source.
pub fn is_among_tests(listings: &Listings, file: &Path) -> bool {
    let above = file.ancestors().skip(1).take(1 + MOST_LEVELS);
    above.take_while(|folder| !has_sources(listings, folder)).any(is_for_tests)
}
