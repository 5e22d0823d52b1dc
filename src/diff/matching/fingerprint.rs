//! The properties of a record that matching uses, as hashes.

use smallvec::SmallVec;

use crate::diff::hash::hash_words;

/// The meaning of a record. Records that differ only in formatting have equal fingerprints.
#[derive(Clone, Debug, Default)]
pub struct Fingerprint {
    /// The hash of the fields that identify the record in its list, such as a name.
    pub key: Option<u64>,
    /// The hash of the record's type, such as the kind of an object.
    pub class: u64,
    /// The coordinates of an object.
    pub position: Option<[i64; 2]>,
    /// The low halves of the hashes of all other fields, sorted.
    fields: SmallVec<[u32; 4]>,
    field_sum: u64,
}

impl Fingerprint {
    /// Adds the hash of a field. Call [`finish`](Self::finish) after the last one.
    #[inline]
    pub fn push_field(&mut self, hash: u64) {
        self.fields.push(hash as u32);
        self.field_sum = self.field_sum.wrapping_add(hash);
    }

    #[inline]
    pub fn finish(mut self) -> Self {
        self.fields.sort_unstable();
        self
    }

    pub fn get_fields(&self) -> &[u32] {
        &self.fields
    }

    pub fn get_field_sum(&self) -> u64 {
        self.field_sum
    }

    /// Returns the hash of everything but the position.
    pub fn get_attributes(&self) -> u64 {
        self.field_sum.wrapping_add(self.class).wrapping_add(self.key.unwrap_or(0))
    }

    /// Returns the hash of everything.
    pub fn get_content(&self) -> u64 {
        self.get_content_at(self.position)
    }

    /// Returns the hash that the record would have at `position`.
    pub fn get_content_at(&self, position: Option<[i64; 2]>) -> u64 {
        let [x, y] = position.unwrap_or_default();
        hash_words([self.get_attributes(), x as u64, y as u64])
    }

    /// Returns the hash of the position and `word`, if there is a position.
    pub fn hash_position(&self, word: u64) -> Option<u64> {
        self.position.map(|[x, y]| hash_words([word, x as u64, y as u64]))
    }

    pub fn count_shared_fields(&self, other: &Self) -> usize {
        if self.field_sum == other.field_sum {
            return self.fields.len().min(other.fields.len());
        }
        self.fields.iter().filter(|field| other.fields.binary_search(field).is_ok()).count()
    }

    /// Counts the differences. The key, the class and the position count as one field each.
    pub fn count_differences(&self, other: &Self) -> usize {
        let differs =
            [self.key != other.key, self.class != other.class, self.position != other.position];
        let field_count = self.fields.len().max(other.fields.len());
        field_count.saturating_sub(self.count_shared_fields(other))
            + differs.into_iter().filter(|&differs| differs).count()
    }

    /// Whether the records share at least half of the fields of the smaller one, and at least one.
    pub fn is_similar(&self, other: &Self) -> bool {
        2 * self.count_shared_fields(other) >= self.fields.len().min(other.fields.len()).max(1)
    }

    /// Returns the vector from this position to that of `other`, or zero if there are none.
    pub fn get_offset(&self, other: &Self) -> [i64; 2] {
        let (from, to) = self.position.zip(other.position).unwrap_or_default();
        [0, 1].map(|axis| to[axis].wrapping_sub(from[axis]))
    }

    /// Returns the offset to `other`, if nothing but the position differs.
    pub fn find_offset(&self, other: &Self) -> Option<[i64; 2]> {
        (self.get_attributes() == other.get_attributes()).then(|| self.get_offset(other))
    }

    /// Returns the Manhattan distance between the positions, or 0 if there are none.
    pub fn measure_distance(&self, other: &Self) -> u64 {
        let [x, y] = self.get_offset(other).map(i64::unsigned_abs);
        x.saturating_add(y)
    }
}
