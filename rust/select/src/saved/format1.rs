//! Reads format 1, which was the memory layout of release 0.1, into the schema of format 2.
//!
//! postcard has no field names or lengths, so even the indexes, which are thrown away, must be described
//! in order to get past them. These types are frozen.

use premsel_learn::boost::Model;
use premsel_logic::SymbolKind;
use premsel_logic::spelling::unquote;
use premsel_store::{Rows, raw};
use serde::{Deserialize, Serialize};

use super::schema::{self, Content, KINDS, Settings};
use crate::envelope::{Opened, take};
use crate::weights::Trees;

const OPERATORS: usize = 37;
const FAMILIES: &str = "sym trm0 trma trmn trmt typ pat mat matr matl mat1 mat2 matu abs uni tag";
const DIALECTS: &str = "cnf fof tcf tff thf";
const ROLES: &str = "axiom type conjecture question negated_conjecture hypothesis assumption definition lemma \
    theorem corollary plain unknown interpretation fi_domain fi_functors fi_predicates";

/// Options were written by position. They come out as JSON by name.
macro_rules! options {
    ($(struct $name:ident { $($(#[$attribute:meta])* $field:ident: $ty:ty),* })* $(enum $choice:ident { $($variant:ident),* })*) => {
        $(#[derive(Serialize, Deserialize)] struct $name { $($(#[$attribute])* $field: $ty),* })*
        $(#[derive(Serialize, Deserialize)] #[serde(rename_all = "snake_case")] enum $choice { $($variant),* })*
    };
}

#[derive(Serialize, Deserialize)]
struct Knn {
    idf_power: f32,
    sharpness: f32,
    premise_weight: f32,
    length_power: f32,
    pool: u64,
    /// It had none.
    #[serde(skip_deserializing)]
    caution: f32,
}

options! {
    struct Bayes { own: u64, prior: f32, hit: f32, absent: f32 }
    struct Forest {
        trees: u64, frequency: f64, sampling: Sampling, update: Update, leaf_size: LeafSize,
        criterion: Criterion, random_features: u64, preselected: u64, resplit_after: u32, discard_every: u64,
        paths: Paths, depth_weight: DepthWeight, least_weight: f32, leaves: Leaves, knn: Knn, mean: Mean,
        seed: u64,
        /// It had no bound.
        #[serde(skip_deserializing)] most_leaves: u32
    }
    struct Sine { tolerance: f32, depth: u64, generality: u64 }
    struct Mepo { pass_mark: f32, convergence: f32 }
    struct Boost { candidates: u64, finalists: u64, newcomers: u64, caution: f32 }
    enum Sampling { SamplesDrawTrees, TreesDrawSamples }
    enum Update { Incremental, Bagging, Rebuild, Online }
    enum LeafSize { Log, Sqrt, Constant }
    enum Criterion { Evenness, Gini }
    enum Paths { Single, Multi }
    enum DepthWeight { Constant, Inverse, Ascending, Descending }
    enum Leaves { KnnIdf, Knn, Vote }
    enum Mean { Arithmetic, Quadratic, Geometric, Harmonic }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Selector {
    Knn(Knn),
    Bayes(Bayes),
    Forest(Forest),
    Sine(Sine),
    Mepo(Mepo),
    Boost(Boost),
    Fusion { members: Vec<Selector>, mean: Mean },
}

/// A value that is only read past.
struct Skip<T>(std::marker::PhantomData<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Skip<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(|_| Self(std::marker::PhantomData))
    }
}

type Block<'a> = &'a [u8];
type Table<'a> = [Block<'a>; 2];

#[derive(Deserialize)]
enum Node<'a> {
    Leaf(#[serde(borrow)] Skip<Block<'a>>),
    Branch(Skip<[u32; 3]>),
}

type Ledger = (u32, u64, u32, bool, [[u32; 2]; 10], u8, u32);
type Tree<'a> = (u64, Vec<Node<'a>>, Vec<Ledger>, Vec<u32>, u32, [f64; 2]);

#[derive(Deserialize)]
enum Learner<'a> {
    Knn(Skip<Knn>),
    Bayes(#[serde(borrow)] Skip<(Bayes, Vec<Block<'a>>)>),
    Forest(#[serde(borrow)] Skip<(Forest, Vec<Tree<'a>>)>),
    Sine(Skip<Sine>),
    Mepo(Skip<Mepo>),
    Boost(Skip<Boost>, Trees),
}

type Ranker<'a> = (Skip<([u64; 2], [Table<'a>; 4], [Block<'a>; 2])>, Vec<Learner<'a>>, Skip<Mean>);
type SubstitutionNode<'a> = (Block<'a>, u32, u32, Block<'a>);

#[derive(Deserialize)]
enum Store<'a> {
    Keys(#[serde(borrow)] Skip<Table<'a>>),
    Matching(#[serde(borrow)] Skip<(Table<'a>, Block<'a>)>),
    Substitution(#[serde(borrow)] Skip<(Table<'a>, Block<'a>, Vec<SubstitutionNode<'a>>)>),
}

type FeatureIndexes<'a> =
    (Table<'a>, [Block<'a>; 2], Vec<u32>, Vec<(u32, Store<'a>, Block<'a>)>, [Block<'a>; 2]);

#[derive(Deserialize)]
struct Statement {
    name: u32,
    dialect: u32,
    role: u8,
    formula: u32,
    _is_open: bool,
    file: u32,
    line: u32,
}

#[derive(Deserialize)]
struct Library<'a> {
    selector: Selector,
    families: Vec<usize>,
    #[serde(borrow)]
    blank: Ranker<'a>,
    spellings: Rows<u8>,
    terms: Rows<u32>,
    _sizes: Block<'a>,
    statement_names: Rows<u8>,
    files: Rows<u8>,
    statements: Vec<Statement>,
    _declarations: Table<'a>,
    /// Each is a name and a statement.
    #[serde(with = "raw")]
    facts: Vec<[u32; 2]>,
    fact_names: Rows<u8>,
    _named: Block<'a>,
    texts: Rows<u8>,
    tags: Rows<schema::Tag>,
    #[serde(with = "raw")]
    theorems: Vec<u32>,
    premises: Rows<u32>,
    _indexes: Skip<(FeatureIndexes<'a>, Ranker<'a>)>,
    /// Each is followed by its number of features.
    checkpoints: Vec<(schema::Checkpoint, u64)>,
    checkpoints_made: u64,
}

/// A symbol was kept as TPTP spells it.
fn add_symbol(content: &mut Content, spelling: &str) {
    let (kind, name) = match spelling.as_bytes().first() {
        _ if content.symbol_kinds.len() < OPERATORS => (SymbolKind::Operator, spelling.into()),
        Some(b'A'..=b'Z') => (SymbolKind::Variable, spelling.into()),
        Some(b'$') => (SymbolKind::Defined, spelling.into()),
        Some(b'0'..=b'9' | b'+' | b'-') => (SymbolKind::Number, spelling.into()),
        Some(b'"') => (SymbolKind::Distinct, unquote(spelling)),
        Some(b'\'') => (SymbolKind::Plain, unquote(spelling)),
        _ => (SymbolKind::Plain, spelling.into()),
    };
    content.symbol_names.push(name.as_bytes());
    content.symbol_kinds.push(KINDS.iter().take_while(|&&it| it != kind).count() as u8);
}

pub fn migrate(payload: &[u8]) -> Opened<(Settings, Option<Model>, Content)> {
    let (old, _) = take::<Library>(payload)?;
    let families: Vec<_> = FAMILIES.split(' ').collect();
    let settings = Settings {
        selector: serde_json::to_value(old.selector).expect("options are plain data"),
        features: old.families.iter().map(|&family| families[family].into()).collect(),
        checkpoints: old.checkpoints.into_iter().map(|(checkpoint, _)| checkpoint).collect(),
        checkpoints_made: old.checkpoints_made,
    };
    let trees = old
        .blank
        .1
        .into_iter()
        .find_map(|it| if let Learner::Boost(_, trees) = it { Some(trees) } else { None });
    let weights = trees.map(|(signals, stages)| Model::with_signals(&signals, stages)).transpose()?;

    let Library { terms, texts, tags, theorems, premises, .. } = old;
    let mut content = Content { terms, texts, tags, theorems, premises, ..Content::default() };
    content.files = old.files.iter().map(|file| String::from_utf8_lossy(file).into()).collect();
    content.keywords = DIALECTS.split(' ').chain(ROLES.split(' ')).map(String::from).collect();
    old.spellings.iter().for_each(|spelling| add_symbol(&mut content, &String::from_utf8_lossy(spelling)));
    for Statement { name, dialect, role, formula, file, line, .. } in old.statements {
        let role = DIALECTS.split(' ').count() as u32 + u32::from(role);
        content.statement_names.push(&old.statement_names[name as usize]);
        content.statements.push(schema::Statement { dialect, role, formula, file, line });
    }
    for [name, statement] in old.facts {
        content.fact_names.push(&old.fact_names[name as usize]);
        content.fact_statements.push(statement);
    }
    Ok((settings, weights, content))
}
