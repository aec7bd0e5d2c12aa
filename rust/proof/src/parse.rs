//! Parses a TSTP derivation, bare or within a prover's output. Nothing here is trusted: the validator
//! checks each step against the parents that were read.

use std::ops::Range;

use premsel_logic::{Bank, TermId};
use premsel_problem::{Document, Error, Role};
use premsel_tptp::{AnnotatedDocument, parse_annotated, parse_answers};
use rustc_hash::FxHashMap;

use crate::Defect;
use crate::conventions::{NAMING_RULE, apply_conventions};
use crate::derivation::{Derivation, Inference, Source, Status, Step, select_steps};

/// The kinds of SZS output that hold a derivation.
const PROOF_KINDS: [&str; 4] = ["Refutation", "CNFRefutation", "Proof", "Derivation"];

/// Parses the one derivation in `text`, and its SZS answers. `label` names the text in messages.
pub fn parse(label: &str, text: &str) -> Result<Derivation, Defect> {
    let Layout { section, answer_offsets } = find_layout(label, text)?;
    let AnnotatedDocument { document, annotation_bank, sources } = parse_annotated(label, text, section)?;
    let positions = document.positions(|role| role != Role::TYPE);
    if positions.is_empty() {
        return Err(Error::in_file(label, "there is no proof: it has no annotated formula").into());
    }
    let mut reader =
        SourceReader { document: &document, bank: &annotation_bank, indices: FxHashMap::default() };
    for (index, &position) in positions.iter().enumerate() {
        reader.indices.entry(document.name(position)).or_default().push(index);
    }
    let read_step =
        |&position: &u32| Ok(Step::new(position, reader.read_source(position, sources[position as usize])?));
    let steps = positions.iter().map(read_step).collect::<Result<Vec<_>, Defect>>()?;
    // E lists input formulas under their own names, which need not be unique.
    let is_ambiguous =
        |step: &&Step| reader.indices[document.name(step.position)].len() > 1 && !step.is_input();
    if let Some(step) = steps.iter().rfind(is_ambiguous) {
        return Err(Defect::invalid_at(&document, step.position, "repeats the name of another step"));
    }
    let steps = select_steps(&steps, &sort_topologically(&document, &steps)?);
    let is_naming = |step: &Step| {
        let parts = annotation_bank.subterms(sources[step.position as usize]);
        parts.into_iter().any(|part| annotation_bank.name(part) == NAMING_RULE)
    };
    let names = steps.iter().filter_map(|step| match &step.source {
        Source::Introduced { new_symbols } if is_naming(step) => {
            Some((step.position, new_symbols.first()?.as_str()))
        }
        _ => None,
    });
    let mut document = apply_conventions(document, label, &names.collect());
    let mut answers = Vec::new();
    for offset in answer_offsets {
        answers.extend(parse_answers(label, text, offset, &mut document.bank)?);
    }
    Ok(Derivation { document: document.into(), steps, answers })
}

struct Layout {
    /// The byte range of the derivation.
    section: Range<usize>,
    /// The byte offset of each list of answers.
    answer_offsets: Vec<usize>,
}

/// Without SZS markers, the whole text is the derivation.
fn find_layout(label: &str, text: &str) -> Result<Layout, Error> {
    let (mut start, mut end, mut answer_offsets, mut offset) = (None, None, Vec::new(), 0);
    let mut other_output_line = None;
    for (line, line_number) in text.split_inclusive('\n').zip(1..) {
        let comment = line.trim_start_matches(['\u{feff}', ' ', '\t']).strip_prefix(['%', '#']);
        let words: Vec<_> = comment.unwrap_or_default().split_whitespace().take(4).collect();
        match words[..] {
            ["SZS", "output", "start", kind] if PROOF_KINDS.contains(&kind.trim_end_matches('.')) => {
                if start.replace(offset).is_some() {
                    return Err(Error::at_line(
                        label,
                        line_number,
                        "a second proof starts; give one at a time",
                    ));
                }
            }
            ["SZS", "output", "end", ..] if start.is_some() => _ = end.get_or_insert(offset),
            ["SZS", "answers", "Tuple", ..] => {
                answer_offsets.push(offset + line.find('[').unwrap_or(line.len()));
            }
            ["SZS", "output", "start", _] => other_output_line = Some(line_number),
            _ => {}
        }
        offset += line.len();
    }
    if let Some(line_number) = other_output_line.filter(|_| start.is_none()) {
        let cause = "this SZS output is not a proof; `premsel prove --proof` prints one";
        return Err(Error::at_line(label, line_number, cause));
    }
    Ok(Layout { section: start.unwrap_or(0)..end.unwrap_or(text.len()), answer_offsets })
}

struct SourceReader<'a> {
    document: &'a Document,
    bank: &'a Bank,
    /// By name: the indices of the steps that have it.
    indices: FxHashMap<&'a str, Vec<usize>>,
}

impl SourceReader<'_> {
    fn read_source(&self, position: u32, annotation: Option<TermId>) -> Result<Source, Defect> {
        let bank = self.bank;
        let make_input = |file: &str, name: &str| Source::Input { file: file.into(), name: name.into() };
        let own_name = self.document.name(position);
        let Some(annotation) = annotation else { return Ok(make_input("", own_name)) };
        Ok(match (bank.name(annotation), bank.arguments(annotation)) {
            ("unknown", []) | ("file", [_]) => make_input("", own_name),
            ("file", &[file, name, ..]) => make_input(bank.name(file), bank.name(name)),
            ("introduced" | "theory" | "creator", [_, details @ ..]) => {
                let lists = details.iter().flat_map(|&list| self.find_details(list, "new_symbols"));
                Source::Introduced { new_symbols: lists.flat_map(|list| self.read_words(list)).collect() }
            }
            _ => Source::Inference(self.read_inference(position, annotation)?),
        })
    }

    /// The last argument of each `key(...)` in a list of details.
    fn find_details(&self, list: TermId, key: &str) -> impl Iterator<Item = TermId> {
        let details = self.bank.arguments(list).iter().filter(move |&&detail| self.bank.name(detail) == key);
        details.filter_map(|&detail| self.bank.arguments(detail).last().copied())
    }

    fn read_words(&self, list: TermId) -> impl Iterator<Item = String> {
        self.bank.arguments(list).iter().map(|&word| self.bank.name(word).into())
    }

    /// E nests inferences without their intermediate formulas. They become one, from all the named parents.
    fn read_inference(&self, position: u32, annotation: TermId) -> Result<Inference, Defect> {
        let bank = self.bank;
        let mut inference = Inference::new("copy", Status::Consequence, Vec::new());
        let mut pending = vec![(annotation, false)];
        while let Some((term, is_negated)) = pending.pop() {
            match (bank.name(term), bank.arguments(term)) {
                ("inference", &[rule, details, parents]) => {
                    if term == annotation {
                        inference.rule = bank.name(rule).into();
                        let lists = self.find_details(details, "options");
                        inference.options = lists.flat_map(|list| self.read_words(list)).collect();
                    }
                    // Vampire before 5.0 gives its negation step no status.
                    let default = if bank.name(rule) == "negated_conjecture" { "cth" } else { "" };
                    let status =
                        self.find_details(details, "status").next().map_or(default, |word| bank.name(word));
                    match (status, &inference.status) {
                        ("", Status::Consequence) => inference.status = Status::Unstated,
                        ("esa", Status::Consequence | Status::Unstated) => {
                            inference.status = Status::Equisatisfiable;
                        }
                        ("" | "thm" | "eqv" | "cth" | "ceq" | "esa", _) => {}
                        _ => inference.status = Status::Unknown(status.into()),
                    }
                    let is_negated = is_negated || matches!(status, "cth" | "ceq");
                    pending.extend(bank.arguments(parents).iter().rev().map(|&parent| (parent, is_negated)));
                }
                ("theory", [_, ..]) => {}
                (name, []) if self.indices.contains_key(name) => {
                    let parents =
                        if is_negated { &mut inference.negated_parents } else { &mut inference.parents };
                    parents.extend(&self.indices[name]);
                }
                (name, []) => {
                    let cause = format!("has the parent `{name}`, which is not a step of the proof");
                    return Err(Defect::invalid_at(self.document, position, cause));
                }
                (name, _) => {
                    let cause = format!("has the source `{name}(...)`, which is not supported");
                    return Err(Defect::unsupported_at(self.document, position, cause));
                }
            }
        }
        Ok(inference)
    }
}

/// The indices of `steps` with parents first, and otherwise in the order that they were derived.
fn sort_topologically(document: &Document, steps: &[Step]) -> Result<Vec<usize>, Defect> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Unvisited,
        Open,
        Finished,
    }
    let (mut states, mut order) = (vec![State::Unvisited; steps.len()], Vec::new());
    let mut pending: Vec<_> = (0..steps.len()).map(|index| (index, false)).collect();
    // Vampire lists its last step first. A definition must stay after those of the symbols that it uses.
    if steps.first().is_some_and(|step| step.parents().next().is_none()) {
        pending.reverse();
    }
    while let Some((index, has_visited_parents)) = pending.pop() {
        match states[index] {
            State::Finished => {}
            State::Open if has_visited_parents => {
                states[index] = State::Finished;
                order.push(index);
            }
            State::Open => {
                return Err(Defect::invalid_at(document, steps[index].position, "is its own ancestor"));
            }
            State::Unvisited => {
                states[index] = State::Open;
                pending.push((index, true));
                pending.extend(steps[index].parents().map(|parent| (parent, false)));
            }
        }
    }
    Ok(order)
}
