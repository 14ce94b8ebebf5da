//! Generators, and a reader that panics on an input that is not valid.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;

/// Each vertex's neighbours, numbered from 0.
type Adjacency = Vec<Vec<usize>>;

pub struct Input(pub VecDeque<String>);

impl Input {
    pub fn word(&mut self) -> String {
        self.0.pop_front().expect("a token is missing")
    }

    pub fn int(&mut self, min: i64, max: i64) -> i64 {
        let number = self.word().parse().unwrap();
        assert!((min..=max).contains(&number), "a number is out of range");
        number
    }

    pub fn ints(&mut self, count: i64, min: i64, max: i64) -> Vec<i64> {
        (0..count).map(|_| self.int(min, max)).collect()
    }

    pub fn array(&mut self, min: i64, max: i64) -> Vec<i64> {
        let count = self.int(1, 1000);
        self.ints(count, min, max)
    }

    pub fn grid(&mut self) -> Vec<Vec<u8>> {
        let (height, width) = (self.int(1, 99), self.int(1, 99));
        let rows = Vec::from_iter((0..height).map(|_| self.word().into_bytes()));
        assert!(rows.iter().all(|row| row.len() as i64 == width));
        rows
    }

    /// Reads the edges of a simple, connected graph, and returns its adjacency lists.
    pub fn graph(&mut self, vertices: i64, edges: i64, base: i64, has_weights: bool) -> Adjacency {
        let mut graph = vec![Vec::new(); vertices as usize];
        for _ in 0..edges {
            let [a, b] = [(); 2].map(|()| (self.int(base, vertices - 1 + base) - base) as usize);
            if has_weights {
                self.int(1, 1000);
            }
            assert!(a != b && !graph[a].contains(&b));
            graph[a].push(b);
            graph[b].push(a);
        }
        assert!(!depths(&graph).contains(&usize::MAX));
        graph
    }
}

pub fn depths(graph: &[Vec<usize>]) -> Vec<usize> {
    let mut depths = vec![usize::MAX; graph.len()];
    let mut queue = VecDeque::from([(0, 0)]);
    while let Some((vertex, depth)) = queue.pop_front() {
        if depths[vertex] == usize::MAX {
            depths[vertex] = depth;
            queue.extend(graph[vertex].iter().map(|&next| (next, depth + 1)));
        }
    }
    depths
}

pub fn spaced(numbers: impl IntoIterator<Item = i64>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| number.to_string())).join(" ") + "\n"
}

pub fn array(rng: &mut Rng, count: i64, min: i64, max: i64) -> String {
    spaced([count]) + &spaced((0..count).map(|_| rng.i64(min..=max)))
}

pub fn word(rng: &mut Rng, length: usize, letters: &str) -> String {
    let letters = Vec::from_iter(letters.chars());
    String::from_iter((0..length).map(|_| rng.choice(&letters).unwrap())) + "\n"
}

pub fn grid(rng: &mut Rng, letters: &str) -> String {
    let (height, width) = (rng.i64(5..=15), rng.usize(5..=15));
    spaced([height, width as i64])
        + &String::from_iter((0..height).map(|_| word(rng, width, letters)))
}

/// The edge list of a connected graph, with its vertices shuffled.
pub fn edges(rng: &mut Rng, vertices: i64, extra: i64, base: i64, has_weights: bool) -> String {
    let mut pairs = BTreeSet::from_iter((1..vertices).map(|end| (rng.i64(0..end), end)));
    while (pairs.len() as i64) < vertices - 1 + extra {
        let end = rng.i64(1..vertices);
        pairs.insert((rng.i64(0..end), end));
    }
    let mut names = Vec::from_iter(base..vertices + base);
    let mut pairs = Vec::from_iter(pairs);
    rng.shuffle(&mut names);
    rng.shuffle(&mut pairs);
    let line = |(a, b): (i64, i64)| {
        let (a, b) = (names[a as usize], names[b as usize]);
        if has_weights { spaced([a, b, rng.i64(1..=1000)]) } else { spaced([a, b]) }
    };
    pairs.into_iter().map(line).collect()
}

pub fn instances(rng: &mut Rng, one: fn(&mut Rng) -> String) -> String {
    let count = rng.i64(3..=10);
    spaced([count]) + &String::from_iter((0..count).map(|_| one(rng)))
}

pub fn any_instance(input: &mut Input, one: fn(&mut Input) -> bool) -> bool {
    Vec::from_iter((0..input.int(1, 10)).map(|_| one(input))).contains(&true)
}

pub fn tree(rng: &mut Rng) -> String {
    let vertices = rng.i64(20..=60);
    spaced([vertices]) + &edges(rng, vertices, 0, 1, false)
}

pub fn read_tree(input: &mut Input) -> Adjacency {
    let vertices = input.int(1, 60);
    input.graph(vertices, vertices - 1, 1, false)
}

pub fn graph(rng: &mut Rng, base: i64, has_weights: bool) -> String {
    let (vertices, extra) = (rng.i64(10..=30), rng.i64(5..=30));
    spaced([vertices, vertices - 1 + extra]) + &edges(rng, vertices, extra, base, has_weights)
}

pub fn read_graph(input: &mut Input, base: i64, has_weights: bool) -> Adjacency {
    let (vertices, edges) = (input.int(1, 30), input.int(0, 99));
    input.graph(vertices, edges, base, has_weights)
}
