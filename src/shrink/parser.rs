//! Splits an input into tokens and matches them to a layout. A token is identified by its index.

use std::ops::Range;

use super::layout::{Count, Extent, Field, Item, Line};

pub const LINE_END: &str = "\n";

pub struct Tokens<'a> {
    /// The text of each token. Every line ends with a `LINE_END` token.
    pub texts: Vec<&'a str>,
    /// The value of each token that is an integer without `+` or leading zeros.
    pub numbers: Vec<Option<i64>>,
    /// The tokens of each line, without its `LINE_END`.
    pub lines: Vec<Range<usize>>,
}

impl<'a> Tokens<'a> {
    pub fn split(input: &'a str, is_free_text: bool) -> Self {
        let mut texts = Vec::new();
        let mut lines = Vec::new();
        for line in input.lines() {
            let start = texts.len();
            if !is_free_text {
                texts.extend(line.split_ascii_whitespace());
            } else if !line.is_empty() {
                texts.push(line);
            }
            lines.push(start..texts.len());
            texts.push(LINE_END);
        }
        let number = |text: &&str| {
            let is_padded = text.starts_with(['+', '0']) || text.starts_with("-0");
            if is_padded && *text != "0" { None } else { text.parse().ok() }
        };
        Self { numbers: texts.iter().map(number).collect(), texts, lines }
    }
}

/// One occurrence of a list or a block in an input.
#[derive(Clone)]
pub struct Sequence {
    pub fields: Range<Field>,
    /// The depth of the fields that are directly in it.
    pub depth: usize,
    /// The token that gives its length, and the formula for it.
    pub counter: Option<(usize, Count)>,
    /// The tokens of each element.
    pub elements: Vec<Range<usize>>,
    /// All its tokens.
    pub span: Range<usize>,
}

/// The fields and sequences that an input's tokens belong to.
#[derive(Clone)]
pub struct Structure {
    /// The tokens of each field, in order.
    pub by_field: Vec<Vec<usize>>,
    /// Inner sequences come before the one that contains them.
    pub sequences: Vec<Sequence>,
}

#[derive(Clone)]
pub struct LayoutParser<'a> {
    pub tokens: &'a Tokens<'a>,
    pub next_line: usize,
    /// What has been parsed so far, if the caller wants it recorded.
    pub structure: Option<Structure>,
    /// The latest token of each field.
    latest: Vec<usize>,
    depth: usize,
}

impl<'a> LayoutParser<'a> {
    pub fn new(tokens: &'a Tokens<'a>) -> Self {
        Self { tokens, next_line: 0, structure: None, latest: Vec::new(), depth: 0 }
    }

    pub fn lines_left(&self) -> usize {
        self.tokens.lines.len() - self.next_line
    }

    /// The latest value of a field, if it is an integer.
    pub fn number(&self, field: Field) -> Option<i64> {
        *self.tokens.numbers.get(*self.latest.get(field)?)?
    }

    pub fn length(&self, count: Count) -> Option<usize> {
        count.length(self.number(count.field)?)
    }

    /// Parses the next lines as `items`. `None` if they do not match.
    pub fn parse(&mut self, items: &[Item]) -> Option<()> {
        for item in items {
            match item {
                Item::Line(line) => {
                    let tokens = self.tokens.lines.get(self.next_line)?.clone();
                    self.next_line += 1;
                    self.parse_line(line, tokens)?;
                }
                Item::Block { extent, body, fields } => self.parse_block(*extent, body, fields)?,
            }
        }
        Some(())
    }

    fn parse_block(&mut self, extent: Extent, body: &[Item], fields: &Range<Field>) -> Option<()> {
        let (count, max_elements, lines_after) = match extent {
            Extent::Counted(count) => {
                (Some(count), self.length(count).filter(|&length| length <= self.lines_left())?, 0)
            }
            Extent::AllBut(lines) => (None, usize::MAX, lines),
        };
        let start = self.next_token();
        let mut elements = Vec::new();
        self.depth += 1;
        while elements.len() < max_elements && (count.is_some() || self.lines_left() > lines_after)
        {
            let first = self.next_token();
            self.parse(body)?;
            // An element without a line would repeat for ever.
            if self.next_token() == first {
                return None;
            }
            elements.push(first..self.next_token());
        }
        self.depth -= 1;
        self.record_sequence(fields.clone(), count, elements.into_iter(), start..self.next_token());
        Some(())
    }

    fn parse_line(&mut self, line: &Line, mut tokens: Range<usize>) -> Option<()> {
        match line {
            Line::Tagged { tag, variants } => {
                let token = tokens.next()?;
                self.record_token(*tag, token);
                let (_, rest) = variants.iter().find(|(tag, _)| tag == self.tokens.texts[token])?;
                self.parse_line(rest, tokens)
            }
            Line::Plain { head, list } => {
                for field in head.clone() {
                    self.record_token(field, tokens.next()?);
                }
                let Some((field, count)) = *list else { return tokens.is_empty().then_some(()) };
                if count.is_some_and(|count| self.length(count) != Some(tokens.len())) {
                    return None;
                }
                if let Some(structure) = &mut self.structure {
                    structure.by_field[field].extend(tokens.clone());
                }
                let elements = tokens.clone().map(|token| token..token + 1);
                self.record_sequence(field..field + 1, count, elements, tokens);
                Some(())
            }
        }
    }

    fn next_token(&self) -> usize {
        self.tokens.lines.get(self.next_line).map_or(self.tokens.texts.len(), |line| line.start)
    }

    fn record_token(&mut self, field: Field, token: usize) {
        self.latest.resize(self.latest.len().max(field + 1), usize::MAX);
        self.latest[field] = token;
        if let Some(structure) = &mut self.structure {
            structure.by_field[field].push(token);
        }
    }

    fn record_sequence(
        &mut self,
        fields: Range<Field>,
        count: Option<Count>,
        elements: impl Iterator<Item = Range<usize>>,
        span: Range<usize>,
    ) {
        let Some(Structure { sequences, .. }) = &mut self.structure else { return };
        let counter = count.map(|count| (self.latest[count.field], count));
        let elements = elements.collect();
        sequences.push(Sequence { fields, depth: self.depth + 1, counter, elements, span });
    }
}
