//! The `Deserialize` implementations of `Value`, `Map` and `List`.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::marker::PhantomData;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Error, Result};
use serde::de::{
    self, DeserializeSeed, IgnoredAny, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use serde_saphyr::Spanned;

use super::value::{Key, Keys, List, Map, Place, Shape, Value};
use crate::formats::shared::key_warnings::KeyWarnings;
use crate::limits::YAML_MAPS;

/// Identifies one occurrence of a key: the offsets at which it is used and defined, which differ
/// if it comes from an alias.
type KeyId = (u64, u64);

/// The file that is being read.
#[derive(Default)]
struct Context {
    path: Option<Rc<Path>>,
    text: String,
    /// The place of the key whose value is being read.
    key: Option<Place>,
    /// The keys that a later key of the same name overrides.
    overridden: HashSet<KeyId>,
    /// The number of maps that this pass has read.
    maps: usize,
    /// The unknown and repeated keys that this pass has found.
    key_warnings: KeyWarnings,
    /// The error that stopped the reading, if it was not the library's.
    error: Option<Error>,
}

thread_local! {
    /// Serde has no way to pass a context to the fields of a derived struct.
    static CONTEXT: RefCell<Context> = RefCell::default();
}

pub(super) fn start_file(path: &Path, text: &str) {
    CONTEXT.set(Context { path: Some(path.into()), text: text.into(), ..Context::default() });
}

pub(super) fn start_pass() {
    CONTEXT.with_borrow_mut(|context| {
        context.key = None;
        context.maps = 0;
        context.key_warnings = KeyWarnings::default();
        context.error = None;
    });
}

pub(super) fn has_too_many_maps() -> bool {
    CONTEXT.with_borrow(|context| context.maps > YAML_MAPS)
}

pub(super) fn take_error() -> Option<Error> {
    CONTEXT.with_borrow_mut(|context| context.error.take())
}

pub(super) fn take_key_warnings() -> KeyWarnings {
    CONTEXT.with_borrow_mut(|context| std::mem::take(&mut context.key_warnings))
}

/// Sets the key whose value is being read, and returns the previous one.
fn set_key(key: Option<Place>) -> Option<Place> {
    CONTEXT.with_borrow_mut(|context| std::mem::replace(&mut context.key, key))
}

/// Stops the reading with an error that already names its place.
fn stop<E: de::Error>(error: Error) -> E {
    CONTEXT.with_borrow_mut(|context| context.error = Some(error));
    E::custom("invalid value")
}

/// Reads a value and converts it unless it is null, for use in a `deserialize_with` function.
pub fn converted<'de, D: Deserializer<'de>, R>(
    input: D,
    convert: impl FnOnce(&Value) -> Result<R>,
) -> Result<Option<R>, D::Error> {
    Value::deserialize(input)?.optional(convert).map_err(stop)
}

/// The place of a missing value is that of the enclosing key, or else the file's first line.
impl Default for Place {
    fn default() -> Self {
        CONTEXT.with_borrow(|context| {
            context.key.clone().unwrap_or_else(|| {
                let file = context.path.clone().unwrap_or_else(|| Path::new("").into());
                Self { file, line: 1, key: None }
            })
        })
    }
}

impl<T> Default for Value<T> {
    fn default() -> Self {
        Self { place: Place::default(), shape: Shape::Null }
    }
}

impl<T: Default> Default for Map<T> {
    fn default() -> Self {
        Self::new(Place::default(), T::default())
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { place: Place::default(), items: Vec::new(), is_single: false }
    }
}

impl<'de, T: Deserialize<'de> + Keys> Deserialize<'de> for Value<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Spanned::deserialize(input).map(located)
    }
}

impl<'de, T: Deserialize<'de> + Keys + Default> Deserialize<'de> for Map<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Value::deserialize(input)?.into_map().map_err(stop)
    }
}

impl<'de, T: Deserialize<'de> + Keys + Default> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Value::deserialize(input)?.into_list().map_err(stop)
    }
}

/// A value as the library delivers it.
enum Parsed<T> {
    Shape(Shape<T>),
    /// A number or a boolean. Its text must be taken from the file, as `01` arrives as 1.
    Inferred,
}

fn located<T>(parsed: Spanned<Parsed<T>>) -> Value<T> {
    let mut place = Place { line: parsed.defined.line() as usize, ..Place::default() };
    let mut shape = match parsed.value {
        Parsed::Shape(shape) => shape,
        Parsed::Inferred => {
            let span = parsed.defined.span();
            let start = span.byte_offset().unwrap_or_default() as usize;
            let end = start + span.byte_len().unwrap_or_default() as usize;
            // A quoted scalar gets here only with a tag such as `!!int`.
            CONTEXT.with_borrow(|context| {
                Shape::Text(context.text[start..end].trim_matches(['"', '\'']).into())
            })
        }
    };
    match &mut shape {
        Shape::Map(map) => map.place = place.clone(),
        Shape::InvalidMap { line } => place.line = *line,
        _ => {}
    }
    Value { place, shape }
}

impl<'de, T: Deserialize<'de> + Keys> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(ParsedVisitor(PhantomData))
    }
}

struct ParsedVisitor<T>(PhantomData<T>);

macro_rules! visit_inferred {
    ($($method:ident: $type:ty),*) => {
        $(fn $method<E>(self, _: $type) -> Result<Parsed<T>, E> {
            Ok(Parsed::Inferred)
        })*
    };
}

impl<'de, T: Deserialize<'de> + Keys> Visitor<'de> for ParsedVisitor<T> {
    type Value = Parsed<T>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a value")
    }

    visit_inferred!(visit_bool: bool, visit_f64: f64, visit_i64: i64, visit_u64: u64);
    visit_inferred!(visit_i128: i128, visit_u128: u128);

    fn visit_unit<E>(self) -> Result<Parsed<T>, E> {
        Ok(Parsed::Shape(Shape::Null))
    }

    fn visit_str<E>(self, text: &str) -> Result<Parsed<T>, E> {
        Ok(Parsed::Shape(Shape::Text(text.into())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Parsed<T>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Parsed::Shape(Shape::List(items)))
    }

    fn visit_map<A: MapAccess<'de>>(self, input: A) -> Result<Parsed<T>, A::Error> {
        let maps = CONTEXT.with_borrow_mut(|context| {
            context.maps += 1;
            context.maps
        });
        Place::default().check_count(maps, YAML_MAPS, "maps").map_err(stop)?;
        let mut reader = MapReader {
            input,
            keys: Vec::new(),
            known_keys: &[],
            seen: HashMap::new(),
            invalid_line: None,
        };
        let fields = T::deserialize(&mut reader)?;
        if let Some(line) = reader.invalid_line {
            return Ok(Parsed::Shape(Shape::InvalidMap { line }));
        }
        let MapReader { keys, known_keys, .. } = reader;
        let map = Map { keys, known_keys, ..Map::new(Place::default(), fields) };
        // A map that is not read as a struct may have any keys.
        if !known_keys.is_empty() {
            CONTEXT.with_borrow_mut(|context| map.add_key_warnings(&mut context.key_warnings));
        }
        Ok(Parsed::Shape(Shape::Map(Box::new(map))))
    }
}

/// Passes the entries of a map on to a struct or to `Entries`, and records their keys.
struct MapReader<A> {
    input: A,
    keys: Vec<Key>,
    known_keys: &'static [&'static str],
    /// The latest occurrence of each key.
    seen: HashMap<Rc<str>, KeyId>,
    /// The line of a key that is not text.
    invalid_line: Option<usize>,
}

impl<'de, A: MapAccess<'de>> MapReader<A> {
    /// Reads and records the next key that is text.
    fn read_key(&mut self) -> Result<Option<(Rc<str>, KeyId)>, A::Error> {
        while let Some(key) = self.input.next_key::<Spanned<Parsed<IgnoredAny>>>()? {
            let id = (key.referenced.span().offset(), key.defined.span().offset());
            let Value { place, shape } = located(key);
            let Shape::Text(name) = shape else {
                self.invalid_line = Some(place.line);
                self.input.next_value::<IgnoredAny>()?;
                continue;
            };
            let name: Rc<str> = name.into();
            if let Some(earlier) = self.seen.insert(name.clone(), id) {
                CONTEXT.with_borrow_mut(|context| context.overridden.insert(earlier));
            }
            self.keys.push(Key { name: name.clone(), place });
            return Ok(Some((name, id)));
        }
        Ok(None)
    }
}

/// A struct gets only the last of repeated keys.
impl<'de, A: MapAccess<'de>> MapAccess<'de> for MapReader<A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        while let Some((name, id)) = self.read_key()? {
            if !CONTEXT.with_borrow(|context| context.overridden.contains(&id)) {
                return seed.deserialize((*name).into_deserializer()).map(Some);
            }
            self.input.next_value::<IgnoredAny>()?;
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        let key = self.keys.last();
        let outer =
            set_key(key.map(|key| Place { key: Some(key.name.clone()), ..key.place.clone() }));
        // After an error the key stays set, so that the message can name it.
        let value = self.input.next_value_seed(seed)?;
        set_key(outer);
        Ok(value)
    }
}

/// `Entries` gets the values of all keys.
impl<'de, A: MapAccess<'de>> SeqAccess<'de> for MapReader<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        match self.read_key()? {
            Some(_) => self.next_value_seed(seed).map(Some),
            None => Ok(None),
        }
    }
}

impl<'de, A: MapAccess<'de>> Deserializer<'de> for &mut MapReader<A> {
    type Error = A::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.known_keys = fields;
        visitor.visit_map(self)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, A::Error> {
        visitor.visit_seq(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
