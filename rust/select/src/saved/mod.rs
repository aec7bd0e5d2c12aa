//! A library as a file: the user's data in the [`schema`], and then a cache of the indexes.
//!
//! The cache is whatever the indexes look like in memory, so that loading is a few copies. It carries a
//! stamp of the code that made it. Any other code ignores it, and learns the data afresh.

mod format1;
mod schema;

use std::sync::Arc;

use premsel_learn::Ranker;

use crate::envelope::{Opened, Saved, extend, take};
use crate::{Corpus, Features, Library, Method};
use schema::{Content, Settings};

const STAMP: &str = env!("PREMSEL_INDEX_STAMP");

fn cached(bytes: &[u8]) -> Option<(Features, Ranker)> {
    let (_, indexes) = take::<&str>(bytes).ok().filter(|(stamp, _)| *stamp == STAMP)?;
    take(indexes).ok().map(|(indexes, _)| indexes)
}

fn assemble(
    settings: Settings,
    method: Method,
    corpus: Corpus,
    cache: Option<(Features, Ranker)>,
) -> Library {
    let corpus = Arc::new(corpus);
    let mut library = match cache {
        Some((mut features, ranker)) => {
            features.corpus = corpus;
            Library::learned(method, features, ranker)
        }
        None => Library::unchecked(corpus, &method),
    };
    library.checkpoints = settings.checkpoints.iter().map(schema::Checkpoint::restore).collect();
    library.checkpoints_made = settings.checkpoints_made;
    library
}

impl Saved for Library {
    const MAGIC: &[u8; 8] = b"\x89PREMLIB";
    const WHAT: &str = "saved library";
    const VERSION: u64 = 2;

    fn write(&self, bytes: Vec<u8>) -> Vec<u8> {
        let settings = serde_json::to_string(&Settings::of(self)).expect("settings are plain data");
        let weights = self.method.weights.as_deref().map(Saved::to_bytes);
        let content = extend(Vec::new(), &Content::of(self.corpus()));
        let bytes =
            extend(bytes, &(settings, weights.as_deref().map(schema::Bytes), schema::Bytes(&content)));
        extend(bytes, &(STAMP, self.features(), self.ranker()))
    }

    fn read(version: u64, payload: &[u8]) -> Opened<Self> {
        if version == 1 {
            let (settings, weights, content) = format1::migrate(payload)?;
            let method = settings.method(weights)?;
            return Ok(assemble(settings, method, content.restore()?, None));
        }
        let ((settings, weights, content), cache) = take::<(&str, Option<&[u8]>, &[u8])>(payload)?;
        let settings: Settings =
            serde_json::from_str(settings).map_err(|cause| format!("the file is damaged: {cause}"))?;
        let method = settings.method(weights.map(Saved::from_bytes).transpose()?)?;
        let (corpus, cache) = rayon::join(|| take::<Content>(content)?.0.restore(), || cached(cache));
        Ok(assemble(settings, method, corpus?, cache))
    }
}
