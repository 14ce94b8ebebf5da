//! Decides which symbolic links to folders a search follows.
//!
//! The first two links of a path are always followed, so problems can share cases. Behind the
//! second, each folder is entered once, so the search cannot grow exponentially.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::limits;

/// How many links of a path are followed even if they lead to a folder that was seen before.
const FREE_LINKS: usize = 2;

/// Whether a link to a folder is followed, or why not.
pub enum LinkDecision {
    Follow,
    /// It leads to a folder that the search has come through.
    Loops,
    AlreadyVisited,
    /// Its path has too many links. This is its target.
    TooDeep(PathBuf),
    /// The search has met too many links behind other links.
    TooMany,
}

/// How the search came to a folder that lies behind a link.
#[derive(Clone)]
struct Route {
    real: PathBuf,
    /// The number of links in its path.
    links: usize,
    /// The real paths of the folders above it, as far as `real` does not show them.
    passed: Vec<Rc<Path>>,
    /// The last link that was free to follow.
    scope: PathBuf,
}

/// The links to folders that the search has followed.
#[derive(Default)]
pub struct FolderLinks {
    routes: HashMap<PathBuf, Route>,
    /// The real folders that were entered, each with its route's scope.
    visited: HashSet<(PathBuf, PathBuf)>,
    nested_count: usize,
}

impl FolderLinks {
    pub fn is_empty(&self) -> bool {
        self.routes.is_empty()
    }

    /// Whether a folder was reached through a link.
    pub fn leads_to(&self, folder: &Path) -> bool {
        self.routes.contains_key(folder)
    }

    /// Records a subfolder that is not a link.
    pub fn add_subfolder(&mut self, folder: &Path, subfolder: &Path) {
        if let Some(route) = self.routes.get(folder) {
            let real = route.real.join(subfolder.file_name().unwrap_or_default());
            self.routes.insert(subfolder.into(), Route { real, ..route.clone() });
        }
    }

    /// Decides on a link in `folder`, and records it if it is followed.
    pub fn add_link(&mut self, folder: &Path, link: &Path) -> io::Result<LinkDecision> {
        let mut route = match self.routes.get(folder) {
            Some(route) => route.clone(),
            None => Route::starting_at(folder)?,
        };
        if route.links > 0 {
            self.nested_count += 1;
            if self.nested_count > limits::NESTED_LINKS {
                return Ok(LinkDecision::TooMany);
            }
        }
        let target = route.real.join(link.file_name().unwrap_or_default()).canonicalize()?;
        route.passed.push(route.real.as_path().into());
        if route.passed.iter().any(|passed| passed.starts_with(&target)) {
            return Ok(LinkDecision::Loops);
        }
        route.links += 1;
        if route.links <= FREE_LINKS {
            route.scope = link.into();
        } else if !self.visited.insert((route.scope.clone(), target.clone())) {
            return Ok(LinkDecision::AlreadyVisited);
        } else if route.links > limits::LINKS_IN_PATH {
            return Ok(LinkDecision::TooDeep(target));
        }
        self.routes.insert(link.into(), Route { real: target, ..route });
        Ok(LinkDecision::Follow)
    }
}

impl Route {
    fn starting_at(folder: &Path) -> io::Result<Self> {
        let mut passed = Vec::new();
        for link in folder.ancestors().filter(|ancestor| ancestor.is_symlink()) {
            passed.push(link.with_file_name("").canonicalize()?.into());
        }
        Ok(Self { real: folder.canonicalize()?, links: 0, passed, scope: PathBuf::new() })
    }
}
