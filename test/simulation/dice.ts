export function diceFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  function random() {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  }
  return { random, pick: (items) => items[Math.floor(random() * items.length)] };
}
