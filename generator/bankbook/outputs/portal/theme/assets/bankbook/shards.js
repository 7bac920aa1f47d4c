// Reads one collection's search index from its files: the twin of index/shards.py.
import { fold } from "./analyser.js";

// From this many letters on, a half-typed word stands for every word that it begins.
export const START_LETTERS = 4;

function shardOf(term, shards) {
  let value = 0x811c9dc5;
  for (const character of term) value = Math.imul(value ^ character.codePointAt(0), 0x01000193) >>> 0;
  return value % shards;
}

function* unpacked(postings = []) {
  for (let at = 0, position = 0; at < postings.length; at += 2) yield [(position += postings[at]), postings[at + 1]];
}

export class Terms {
  constructor(index, collection) {
    this.index = index;
    this.collection = collection;
  }

  // Words as written, commonest first.
  vocabulary() {
    return this.index.load(`search/${this.collection}-words.json`);
  }

  // Each word of some titles, with its term and the positions of the documents that have those titles.
  titleWords() {
    return this.index.load(`search/${this.collection}-titles.json`);
  }

  async has(term) {
    return (await this.#shard(term)).has(term);
  }

  // A term's weight by position, less what these labels gave. `typed` is the word that the term completes, or is empty.
  async weights(term, typed, withoutLabels) {
    const letters = [...typed];
    const copies = letters.length >= START_LETTERS && (await this.#shard(letters.slice(0, START_LETTERS).join("")));
    const shard = copies && copies.has(term) ? copies : await this.#shard(term);
    const weights = new Map(unpacked(shard.get(term)));
    for (const label of new Set(withoutLabels.map(fold))) {
      for (const [position, part] of unpacked(shard.get(`${term} ${label}`))) weights.set(position, weights.get(position) - part);
    }
    return weights;
  }

  #shard(term) {
    const name = `search/${this.collection}-${shardOf(term, this.index.manifest.shards[this.collection])}.json`;
    return this.index.once(`${name} by term`, async () => new Map(await this.index.load(name)));
  }
}
