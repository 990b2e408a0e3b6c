// A workload of many small calls: counts and sorts made-up words.
use std::collections::{BTreeMap, HashMap};

fn main() {
    let mut ordered = BTreeMap::new();
    let mut hashed = HashMap::new();
    let mut words = Vec::new();

    for i in 0..400_000u64 {
        let word = format!("{:x}", i * 2_654_435_761 % 1_000_003);

        *ordered.entry(word.clone()).or_insert(0) += 1;
        *hashed.entry(word.to_uppercase()).or_insert(0) += 1;
        words.push(word);
    }
    words.sort();
    println!("{} {} {}", ordered.len(), hashed.len(), words[7]);
}
