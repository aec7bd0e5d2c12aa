use std::cell::RefCell;
use std::marker::PhantomData;
use std::ops::{AddAssign, Index};

use bytemuck::Pod;

use crate::FactId;

thread_local! {
    /// Zeroed buffers, each with its empty list of touched places.
    static SPARE: RefCell<Vec<(Vec<u32>, Vec<u32>)>> = const { RefCell::new(Vec::new()) };
}

/// A long array of zeros, of which a query changes few. It is borrowed from the thread and handed
/// back clean, so it costs only as much as is touched.
pub(crate) struct Tally<T: Pod> {
    words: Vec<u32>,
    touched: Vec<u32>,
    item: PhantomData<T>,
}

impl<T: Pod + PartialEq + AddAssign> Tally<T> {
    pub fn new(length: usize) -> Self {
        let (mut words, touched) = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        words.resize(words.len().max((length * size_of::<T>()).div_ceil(4)), 0);
        Self { words, touched, item: PhantomData }
    }

    /// Adds an amount above zero.
    #[inline]
    pub fn add(&mut self, place: usize, amount: T) {
        if self[place] == T::zeroed() {
            self.touched.push(place as u32);
        }
        bytemuck::cast_slice_mut::<_, T>(&mut self.words)[place] += amount;
    }

    /// [`add`](Self::add) for many places, without a branch that the processor cannot predict.
    #[inline]
    pub fn add_all<Id: Pod>(&mut self, places: &[Id], amount: T) {
        let (places, mut end) = (bytemuck::cast_slice::<Id, u32>(places), self.touched.len());
        self.touched.resize(end + places.len(), 0);
        let values: &mut [T] = bytemuck::cast_slice_mut(&mut self.words);
        for &place in places {
            let value = &mut values[place as usize];
            self.touched[end] = place;
            end += usize::from(*value == T::zeroed());
            *value += amount;
        }
        self.touched.truncate(end);
    }
}

impl Tally<u32> {
    #[inline]
    pub fn subtract_all<Id: Pod>(&mut self, places: &[Id], amount: u32) {
        bytemuck::cast_slice::<Id, u32>(places)
            .iter()
            .for_each(|&place| self.words[place as usize] -= amount);
    }
}

impl<T: Pod> Tally<T> {
    /// The places added to, in the order of their first addition.
    pub fn touched(&self) -> &[u32] {
        &self.touched
    }

    pub fn clear(&mut self) {
        let values: &mut [T] = bytemuck::cast_slice_mut(&mut self.words);
        self.touched.drain(..).for_each(|place| values[place as usize] = T::zeroed());
    }
}

impl<T: Pod> Index<usize> for Tally<T> {
    type Output = T;

    #[inline]
    fn index(&self, place: usize) -> &T {
        &bytemuck::cast_slice(&self.words)[place]
    }
}

impl<T: Pod> Drop for Tally<T> {
    fn drop(&mut self) {
        self.clear();
        let buffers = (std::mem::take(&mut self.words), std::mem::take(&mut self.touched));
        SPARE.with_borrow_mut(|spare| spare.push(buffers));
    }
}

/// A record for each of the few facts that a query meets.
pub(crate) struct Records<T> {
    /// By fact: its place in `records`, plus one.
    places: Tally<u32>,
    records: Vec<T>,
}

impl<T: Copy + Default> Records<T> {
    pub fn new(facts: usize) -> Self {
        Self { places: Tally::new(facts), records: Vec::with_capacity(4096) }
    }

    #[inline]
    pub fn has(&self, fact: FactId) -> bool {
        self.places[fact.index()] != 0
    }

    #[inline]
    pub fn entry(&mut self, fact: FactId) -> &mut T {
        if !self.has(fact) {
            self.records.push(T::default());
            self.places.add(fact.index(), self.records.len() as u32);
        }
        &mut self.records[self.places[fact.index()] as usize - 1]
    }

    #[inline]
    pub fn get(&self, fact: FactId) -> T {
        self.places[fact.index()].checked_sub(1).map_or_else(T::default, |place| self.records[place as usize])
    }

    pub fn iter(&self) -> impl Iterator<Item = (FactId, &T)> {
        self.places.touched().iter().map(|&fact| FactId(fact)).zip(&self.records)
    }
}
