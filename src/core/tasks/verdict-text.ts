/** The reviewer's own words in an answer, whose text on the board starts with the verdict. */
export function withoutVerdict(text: string): string {
  return text.replace(/^(agree|adjust|object|escalate)(: |\n|$)/, '');
}
