// Reads one collection's search index from its files: the twin of index/shards.py.
import { fold } from "./analyser.js";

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

  // A term's weight by position, less what these labels gave.
  async weights(term, withoutLabels) {
    const shard = await this.#shard(term);
    const weights = new Map(unpacked(shard.get(term)));
    for (const label of new Set(withoutLabels.map(fold))) {
      for (const [position, part] of unpacked(shard.get(`${term} ${label}`))) weights.set(position, weights.get(position) - part);
    }
    return weights;
  }

  // The first term of each shard but the first, in order.
  boundaries() {
    return this.index.load(`search/${this.collection}-shards.json`);
  }

  async #shard(term) {
    const number = (await this.boundaries()).filter((first) => first <= term).length;
    const name = `search/${this.collection}-${number}.json`;
    return this.index.once(`${name} by term`, async () => new Map(await this.index.load(name)));
  }
}
