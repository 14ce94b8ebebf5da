//! Generators, and a reader that panics on an input that is not valid.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;

pub struct Input(pub VecDeque<String>);

impl Input {
    pub fn word(&mut self) -> String {
        self.0.pop_front().expect("a token is missing")
    }

    pub fn int(&mut self, least: i64, most: i64) -> i64 {
        Some(self.word().parse().unwrap())
            .filter(|it| (least..=most).contains(it))
            .expect("a number is out of range")
    }

    pub fn ints(&mut self, count: i64, least: i64, most: i64) -> Vec<i64> {
        (0..count).map(|_| self.int(least, most)).collect()
    }

    pub fn array(&mut self, least: i64, most: i64) -> Vec<i64> {
        let count = self.int(1, 1000);
        self.ints(count, least, most)
    }

    pub fn grid(&mut self) -> Vec<Vec<u8>> {
        let (height, width) = (self.int(1, 99), self.int(1, 99));
        let rows = Vec::from_iter((0..height).map(|_| self.word().into_bytes()));
        assert!(rows.iter().all(|it| it.len() as i64 == width));
        rows
    }

    /// Of a simple, connected graph: each vertex's neighbours, counting from 0.
    pub fn graph(
        &mut self,
        vertices: i64,
        edges: i64,
        base: i64,
        has_weights: bool,
    ) -> Vec<Vec<usize>> {
        let mut graph = vec![Vec::new(); vertices as usize];
        for _ in 0..edges {
            let [a, b] = [(); 2].map(|()| (self.int(base, vertices - 1 + base) - base) as usize);
            has_weights.then(|| self.int(1, 1000));
            assert!(a != b && !graph[a].contains(&b));
            graph[a].push(b);
            graph[b].push(a);
        }
        assert!(!depths(&graph).contains(&usize::MAX));
        graph
    }
}

pub fn depths(graph: &[Vec<usize>]) -> Vec<usize> {
    let (mut depths, mut queue) = (vec![usize::MAX; graph.len()], VecDeque::from([(0, 0)]));
    while let Some((vertex, depth)) = queue.pop_front() {
        if depths[vertex] == usize::MAX {
            depths[vertex] = depth;
            queue.extend(graph[vertex].iter().map(|&it| (it, depth + 1)));
        }
    }
    depths
}

pub fn spaced(numbers: impl IntoIterator<Item = i64>) -> String {
    Vec::from_iter(numbers.into_iter().map(|it| it.to_string())).join(" ") + "\n"
}

pub fn array(rng: &mut Rng, count: i64, least: i64, most: i64) -> String {
    spaced([count]) + &spaced((0..count).map(|_| rng.i64(least..=most)))
}

pub fn word(rng: &mut Rng, length: usize, letters: &str) -> String {
    (0..length)
        .map(|_| rng.choice(letters.chars().collect::<Vec<_>>()).unwrap())
        .collect::<String>()
        + "\n"
}

pub fn grid(rng: &mut Rng, letters: &str) -> String {
    let (height, width) = (rng.i64(5..=15), rng.usize(5..=15));
    spaced([height, width as i64])
        + &String::from_iter((0..height).map(|_| word(rng, width, letters)))
}

/// Of a connected graph with its vertices shuffled.
pub fn edges(rng: &mut Rng, vertices: i64, extra: i64, base: i64, has_weights: bool) -> String {
    let mut pairs = BTreeSet::from_iter((1..vertices).map(|it| (rng.i64(0..it), it)));
    while (pairs.len() as i64) < vertices - 1 + extra {
        let end = rng.i64(1..vertices);
        pairs.insert((rng.i64(0..end), end));
    }
    let (mut names, mut pairs) = (Vec::from_iter(base..vertices + base), Vec::from_iter(pairs));
    rng.shuffle(&mut names);
    rng.shuffle(&mut pairs);
    let line = |(a, b): (i64, i64)| {
        spaced(
            [names[a as usize], names[b as usize]]
                .into_iter()
                .chain(has_weights.then(|| rng.i64(1..=1000))),
        )
    };
    pairs.into_iter().map(line).collect()
}

pub fn instances(rng: &mut Rng, one: fn(&mut Rng) -> String) -> String {
    let count = rng.i64(3..=10);
    spaced([count]) + &String::from_iter((0..count).map(|_| one(rng)))
}

pub fn any_instance(input: &mut Input, one: fn(&mut Input) -> bool) -> bool {
    (0..input.int(1, 10)).filter(|_| one(input)).count() > 0
}

pub fn tree(rng: &mut Rng) -> String {
    let vertices = rng.i64(20..=60);
    spaced([vertices]) + &edges(rng, vertices, 0, 1, false)
}

pub fn read_tree(input: &mut Input) -> Vec<Vec<usize>> {
    let vertices = input.int(1, 60);
    input.graph(vertices, vertices - 1, 1, false)
}

pub fn graph(rng: &mut Rng, base: i64, has_weights: bool) -> String {
    let (vertices, extra) = (rng.i64(10..=30), rng.i64(5..=30));
    spaced([vertices, vertices - 1 + extra]) + &edges(rng, vertices, extra, base, has_weights)
}

pub fn read_graph(input: &mut Input, base: i64, has_weights: bool) -> Vec<Vec<usize>> {
    let (vertices, edges) = (input.int(1, 30), input.int(0, 99));
    input.graph(vertices, edges, base, has_weights)
}
