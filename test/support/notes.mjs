const SYLLABLES = 'ba ko mi ru ta zo ve lu fa no pi da gu ro xa ju'.split(' ');
const TOPICS = 40;

const wordAt = (number) =>
  [...number.toString(16).padStart(3, '0')]
    .map((digit) => SYLLABLES[Number.parseInt(digit, 16)])
    .join('');

/** Notes in a made-up language, the same on each call. Those of one topic share much of their vocabulary. */
export function generatedNotes(count, length = 120) {
  let state = 7;
  const random = () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
  return Array.from({ length: count }, (_, id) => {
    const topic = id % TOPICS;
    const word = () =>
      wordAt(
        random() < 0.5
          ? 8000 + topic * 50 + Math.floor(random() * 50)
          : Math.floor(8000 ** random()),
      );
    const words = (amount) => Array.from({ length: amount }, word).join(' ');
    return { id, topic, title: words(5), text: words(length) };
  });
}
