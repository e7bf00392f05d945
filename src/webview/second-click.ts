/**
 * The first click of a double click may remove its button. The second must not press whatever has
 * moved there.
 */
export function ignoreStraySecondClicks(): void {
  let first: Element | null = null;
  addEventListener(
    'click',
    (click) => {
      const control = (click.target as Element).closest('button, a, summary');
      if (click.detail <= 1) first = control;
      else if (control && control !== first) {
        click.preventDefault();
        click.stopPropagation();
      }
    },
    { capture: true },
  );
}
