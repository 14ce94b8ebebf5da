//! An input that has been parsed with a layout, and edits to it.

use std::ops::Range;

use super::layout::{Field, Layout};
use super::parser::{LINE_END, LayoutParser, Sequence, Structure, Tokens};

pub struct ParsedInput<'a> {
    pub tokens: Tokens<'a>,
    pub by_field: Vec<Vec<usize>>,
    pub sequences: Vec<Sequence>,
    /// For each token, the index of the innermost sequence that contains it, and of its element.
    containers: Vec<Option<(usize, usize)>>,
}

impl<'a> ParsedInput<'a> {
    pub fn parse(layout: &Layout, input: &'a str) -> Option<Self> {
        let tokens = Tokens::split(input, layout.is_free_text);
        let mut parser = LayoutParser::new(&tokens);
        let by_field = vec![Vec::new(); layout.field_count];
        parser.structure = Some(Structure { by_field, sequences: Vec::new() });
        parser.parse(&layout.items)?;
        if parser.lines_left() > 0 {
            return None;
        }
        let Structure { by_field, sequences } = parser.structure?;
        let mut containers = vec![None; tokens.texts.len()];
        for (index, sequence) in sequences.iter().enumerate().rev() {
            for (position, element) in sequence.elements.iter().enumerate() {
                containers[element.clone()].fill(Some((index, position)));
            }
        }
        Some(Self { tokens, by_field, sequences, containers })
    }

    pub fn text(&self, token: usize) -> &'a str {
        self.tokens.texts[token]
    }

    /// The number of characters in a token.
    pub fn length(&self, token: usize) -> usize {
        self.text(token).chars().count()
    }

    /// The value of a token, or 0 if it is not an integer.
    pub fn value(&self, token: usize) -> i64 {
        self.tokens.numbers[token].unwrap_or(0)
    }

    /// The innermost sequence that contains a token, and the position of its element there.
    pub fn container(&self, token: usize) -> Option<(&Sequence, usize)> {
        self.containers[token].map(|(index, position)| (&self.sequences[index], position))
    }

    pub fn words(&self, field: Field) -> impl Iterator<Item = &'a str> {
        self.by_field[field].iter().map(|&token| self.text(token))
    }

    /// The tokens of `field` that lie in `span`.
    pub fn within(&self, field: Field, span: &Range<usize>) -> &[usize] {
        let tokens = &self.by_field[field];
        let position = |bound| tokens.partition_point(|&token| token < bound);
        &tokens[position(span.start)..position(span.end)]
    }

    /// The last token of `field` before `token`.
    pub fn latest(&self, field: Field, token: usize) -> Option<usize> {
        self.within(field, &(0..token)).last().copied()
    }

    /// Each token of `field`, with the last token of `other` before it.
    pub fn pairs(&self, field: Field, other: Field) -> impl Iterator<Item = (usize, usize)> {
        let tokens = self.by_field[field].iter();
        tokens.filter_map(move |&token| Some((token, self.latest(other, token)?)))
    }

    /// The values of those pairs.
    pub fn value_pairs(&self, field: Field, other: Field) -> impl Iterator<Item = (i64, i64)> {
        self.pairs(field, other).map(|(own, other)| (self.value(own), self.value(other)))
    }

    /// Whether each word of `field` is as long as the latest value of `count` says.
    pub fn has_lengths(&self, field: Field, count: Field) -> bool {
        self.pairs(field, count).all(|(word, count)| self.length(word) as i64 == self.value(count))
    }

    /// The sequences of this depth that contain `field`, each with its tokens of that field.
    pub fn groups(
        &self,
        field: Field,
        depth: usize,
    ) -> impl Iterator<Item = (&Sequence, &[usize])> {
        self.sequences
            .iter()
            .filter(move |sequence| sequence.depth == depth && sequence.fields.contains(&field))
            .map(move |sequence| (sequence, self.within(field, &sequence.span)))
    }
}

/// A parsed input with some tokens replaced or removed.
pub struct EditedInput<'a> {
    original: &'a ParsedInput<'a>,
    replacements: Vec<Option<String>>,
    is_removed: Vec<bool>,
}

impl<'a> EditedInput<'a> {
    pub fn new(original: &'a ParsedInput<'a>) -> Self {
        let count = original.tokens.texts.len();
        Self { original, replacements: vec![None; count], is_removed: vec![false; count] }
    }

    pub fn has(&self, token: usize) -> bool {
        !self.is_removed[token]
    }

    pub fn is_unchanged(&self, token: usize) -> bool {
        self.has(token) && self.replacements[token].is_none()
    }

    pub fn set(&mut self, token: usize, text: impl ToString) {
        self.replacements[token] = Some(text.to_string());
    }

    pub fn subtract(&mut self, token: usize, amount: usize) {
        let edited = self.replacements[token].as_ref().and_then(|text| text.parse().ok());
        self.set(token, edited.unwrap_or(self.original.value(token)).saturating_sub(amount as i64));
    }

    /// Removes a range of a sequence's elements. `None` if it does not have them all.
    pub fn remove_elements(&mut self, sequence: &Sequence, range: Range<usize>) -> Option<()> {
        for element in sequence.elements.get(range)? {
            self.is_removed[element.clone()].fill(true);
        }
        Some(())
    }

    pub fn remove_letters(&mut self, token: usize, range: &Range<usize>) {
        let letters = self.original.text(token).chars();
        let kept = letters.clone().take(range.start).chain(letters.skip(range.end));
        self.set(token, String::from_iter(kept));
    }

    pub fn finish(self) -> String {
        let mut input = String::new();
        for (token, &text) in self.original.tokens.texts.iter().enumerate() {
            if self.has(token) {
                if text != LINE_END && !input.is_empty() && !input.ends_with(LINE_END) {
                    input.push(' ');
                }
                input += self.replacements[token].as_deref().unwrap_or(text);
            }
        }
        input
    }
}
