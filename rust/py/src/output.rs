use std::path::PathBuf;

use premsel_select::output;
use pyo3::prelude::*;

use crate::Result;
use crate::threads::unlocked;

/// A file that appears only when it is committed.
#[pyclass(module = "premsel._core")]
pub struct Output(Option<output::Output>);

#[pymethods]
impl Output {
    #[new]
    fn new(py: Python, path: PathBuf) -> Result<Self> {
        Ok(Self(Some(unlocked(py, || output::Output::create(&path))?)))
    }

    fn write(&mut self, py: Python, content: &[u8]) -> Result<()> {
        let output = self.0.as_mut().ok_or("the file is closed".to_owned())?;
        Ok(unlocked(py, || output.write(content))?)
    }

    /// Without `commits`, the path keeps its old content.
    fn close(&mut self, py: Python, commits: bool) -> Result<()> {
        let output = self.0.take().filter(|_| commits);
        Ok(unlocked(py, || output.map_or(Ok(()), output::Output::commit))?)
    }
}
