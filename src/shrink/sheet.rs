//! One input, read by a layout.

use std::ops::Range;

use super::layout::{Field, Layout};
use super::reader::{LINE_END, Marks, Reader, Sequence, Text};

pub struct Sheet<'a> {
    pub text: Text<'a>,
    pub by_field: Vec<Vec<usize>>,
    pub sequences: Vec<Sequence>,
    /// For each token, the innermost sequence that holds it and its element there.
    pub homes: Vec<Option<(usize, usize)>>,
}

impl<'a> Sheet<'a> {
    pub fn read(layout: &Layout, input: &'a str) -> Option<Self> {
        let text = Text::split(input, layout.has_prose);
        let mut marks =
            Some(Marks { by_field: vec![Vec::new(); layout.fields], ..Marks::default() });
        let mut reader = Reader::new(&text);
        reader.read(&layout.items, &mut marks).filter(|()| reader.lines_left() == 0)?;
        let Marks { by_field, sequences } = marks?;
        let mut homes = vec![None; text.tokens.len()];
        for (index, sequence) in sequences.iter().enumerate().rev() {
            for (at, element) in sequence.elements.iter().enumerate() {
                homes[element.clone()].fill(Some((index, at)));
            }
        }
        Some(Self { text, by_field, sequences, homes })
    }

    /// 0 for a token that is no number.
    pub fn value(&self, token: usize) -> i64 {
        self.text.numbers[token].unwrap_or(0)
    }

    pub fn words(&self, field: Field) -> impl Iterator<Item = &'a str> {
        self.by_field[field].iter().map(|&it| self.text.tokens[it])
    }

    pub fn within(&self, field: Field, span: &Range<usize>) -> &[usize] {
        let tokens = &self.by_field[field];
        &tokens[tokens.partition_point(|&it| it < span.start)
            ..tokens.partition_point(|&it| it < span.end)]
    }

    /// The token that `field` had when `token` was read.
    pub fn latest(&self, field: Field, token: usize) -> Option<usize> {
        self.within(field, &(0..token)).last().copied()
    }

    /// The tokens of `field` for which `token` is the latest of its own field.
    pub fn governed(&self, field: Field, own: Field, token: usize) -> &[usize] {
        let next = self.within(own, &(token + 1..usize::MAX)).first();
        self.within(field, &(token..next.copied().unwrap_or(usize::MAX)))
    }

    /// Each token of `field` with the latest of `other`.
    pub fn pairs(&self, field: Field, other: Field) -> impl Iterator<Item = (usize, usize)> {
        self.by_field[field].iter().filter_map(move |&it| Some((it, self.latest(other, it)?)))
    }

    /// The sequences of this depth that hold the field, each with its tokens there.
    pub fn runs(&self, field: Field, depth: usize) -> impl Iterator<Item = (&Sequence, &[usize])> {
        let holders =
            self.sequences.iter().filter(move |it| it.depth == depth && it.fields.contains(&field));
        holders.map(move |it| (it, self.within(field, &it.span)))
    }
}

/// A sheet on its way to becoming a smaller input.
pub struct Draft<'a> {
    sheet: &'a Sheet<'a>,
    /// `None` for a token that stays as it is.
    changes: Vec<Option<String>>,
    is_gone: Vec<bool>,
}

impl<'a> Draft<'a> {
    pub fn new(sheet: &'a Sheet<'a>) -> Self {
        let count = sheet.text.tokens.len();
        Self { sheet, changes: vec![None; count], is_gone: vec![false; count] }
    }

    pub fn has(&self, token: usize) -> bool {
        !self.is_gone[token]
    }

    pub fn is_untouched(&self, token: usize) -> bool {
        self.has(token) && self.changes[token].is_none()
    }

    pub fn value(&self, token: usize) -> i64 {
        self.changes[token]
            .as_ref()
            .and_then(|it| it.parse().ok())
            .unwrap_or(self.sheet.value(token))
    }

    pub fn set(&mut self, token: usize, text: impl ToString) {
        self.changes[token] = Some(text.to_string());
    }

    pub fn lower(&mut self, token: usize, by: usize) {
        self.set(token, self.value(token).saturating_sub(by as i64));
    }

    pub fn remove(&mut self, tokens: Range<usize>) {
        self.is_gone[tokens].fill(true);
    }

    /// `None` where the sequence has no such elements.
    pub fn remove_elements(&mut self, sequence: &Sequence, range: Range<usize>) -> Option<()> {
        sequence
            .elements
            .get(range)
            .map(|it| it.iter().for_each(|element| self.remove(element.clone())))
    }

    pub fn remove_letters(&mut self, token: usize, range: &Range<usize>) {
        let letters = self.sheet.text.tokens[token].chars().enumerate();
        self.set(
            token,
            String::from_iter(letters.filter(|it| !range.contains(&it.0)).map(|it| it.1)),
        );
    }

    pub fn finish(self) -> String {
        let mut input = String::new();
        for (at, &token) in self.sheet.text.tokens.iter().enumerate().filter(|it| self.has(it.0)) {
            if token != LINE_END && !input.is_empty() && !input.ends_with(LINE_END) {
                input.push(' ');
            }
            input += self.changes[at].as_deref().unwrap_or(token);
        }
        input
    }
}
