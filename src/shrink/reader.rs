//! Splits an input into tokens, and follows a layout through them.

use std::ops::Range;

use super::layout::{Count, Extent, Field, Item, Line};

pub const LINE_END: &str = "\n";

pub struct Text<'a> {
    /// Each line's, and then `LINE_END`.
    pub tokens: Vec<&'a str>,
    /// The value of each token that is an integer as a program would print it.
    pub numbers: Vec<Option<i64>>,
    /// Each without its end.
    pub lines: Vec<Range<usize>>,
}

impl<'a> Text<'a> {
    pub fn split(input: &'a str, has_prose: bool) -> Self {
        let (mut tokens, mut lines) = (Vec::new(), Vec::new());
        for line in input.lines() {
            let start = tokens.len();
            match has_prose {
                true => tokens.extend((!line.is_empty()).then_some(line)),
                false => tokens.extend(line.split_ascii_whitespace()),
            }
            lines.push(start..tokens.len());
            tokens.push(LINE_END);
        }
        let number = |token: &&str| {
            let is_padded = token.starts_with(['+', '0']) || token.starts_with("-0");
            token.parse().ok().filter(|_| !is_padded || *token == "0")
        };
        Self { numbers: tokens.iter().map(number).collect(), tokens, lines }
    }
}

/// A list or a block, as one input has it.
pub struct Sequence {
    pub fields: Range<Field>,
    /// That of the fields that are directly in it.
    pub depth: usize,
    /// The token that gives its length, and how.
    pub counter: Option<(usize, Count)>,
    /// The tokens of each element, and of them all.
    pub elements: Vec<Range<usize>>,
    pub span: Range<usize>,
}

/// What reading has found out about the tokens.
#[derive(Default)]
pub struct Marks {
    /// The tokens of each field, in order.
    pub by_field: Vec<Vec<usize>>,
    /// Each comes after those inside it.
    pub sequences: Vec<Sequence>,
}

#[derive(Clone)]
pub struct Reader<'a> {
    pub text: &'a Text<'a>,
    /// The number of the next line.
    pub line: usize,
    /// The token that each field had last.
    latest: Vec<usize>,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a Text<'a>) -> Self {
        Self { text, line: 0, latest: Vec::new(), depth: 0 }
    }

    pub fn lines_left(&self) -> usize {
        self.text.lines.len() - self.line
    }

    pub fn number(&self, field: Field) -> Option<i64> {
        *self.text.numbers.get(*self.latest.get(field)?)?
    }

    pub fn length(&self, count: Count) -> Option<usize> {
        count.length(self.number(count.field)?)
    }

    /// `None` where the input does not have this layout.
    pub fn read(&mut self, items: &[Item], marks: &mut Option<Marks>) -> Option<()> {
        items.iter().try_for_each(|item| match item {
            Item::Line(line) => {
                let tokens = self.text.lines.get(self.line)?.clone();
                self.line += 1;
                self.read_line(line, tokens, marks)
            }
            Item::Block(extent, body, fields) => self.read_block(*extent, body, fields, marks),
        })
    }

    fn read_block(
        &mut self,
        extent: Extent,
        body: &[Item],
        fields: &Range<Field>,
        marks: &mut Option<Marks>,
    ) -> Option<()> {
        let (count, most, spare) = match extent {
            Extent::Counted(count) => {
                (Some(count), self.length(count).filter(|&it| it <= self.lines_left())?, 0)
            }
            Extent::AllBut(spare) => (None, usize::MAX, spare),
        };
        let (start, mut elements) = (self.token(), Vec::new());
        self.depth += 1;
        while elements.len() < most && (count.is_some() || self.lines_left() > spare) {
            let from = self.token();
            self.read(body, marks)?;
            // An element without a line would repeat for ever.
            elements.push(Some(from..self.token()).filter(|it| !it.is_empty())?);
        }
        self.depth -= 1;
        self.mark_sequence(fields.clone(), count, elements.into_iter(), start..self.token(), marks);
        Some(())
    }

    fn read_line(
        &mut self,
        line: &Line,
        mut tokens: Range<usize>,
        marks: &mut Option<Marks>,
    ) -> Option<()> {
        match line {
            Line::Tagged(field, kinds) => {
                let tag = tokens.next()?;
                self.mark(*field, tag, marks);
                self.read_line(
                    &kinds.iter().find(|it| it.0 == self.text.tokens[tag])?.1,
                    tokens,
                    marks,
                )
            }
            Line::Plain { head, list } => {
                head.clone()
                    .try_for_each(|field| tokens.next().map(|it| self.mark(field, it, marks)))?;
                let Some((field, count)) = *list else { return tokens.is_empty().then_some(()) };
                count.is_none_or(|it| self.length(it) == Some(tokens.len())).then_some(())?;
                marks.iter_mut().for_each(|marks| marks.by_field[field].extend(tokens.clone()));
                self.mark_sequence(
                    field..field + 1,
                    count,
                    tokens.clone().map(|it| it..it + 1),
                    tokens,
                    marks,
                );
                Some(())
            }
        }
    }

    fn token(&self) -> usize {
        self.text.lines.get(self.line).map_or(self.text.tokens.len(), |it| it.start)
    }

    fn mark(&mut self, field: Field, token: usize, marks: &mut Option<Marks>) {
        self.latest.resize(self.latest.len().max(field + 1), usize::MAX);
        self.latest[field] = token;
        marks.iter_mut().for_each(|marks| marks.by_field[field].push(token));
    }

    fn mark_sequence(
        &self,
        fields: Range<Field>,
        count: Option<Count>,
        elements: impl Iterator<Item = Range<usize>>,
        span: Range<usize>,
        marks: &mut Option<Marks>,
    ) {
        if let Some(marks) = marks {
            let counter = count.map(|it| (self.latest[it.field], it));
            marks.sequences.push(Sequence {
                fields,
                depth: self.depth + 1,
                counter,
                elements: elements.collect(),
                span,
            });
        }
    }
}
