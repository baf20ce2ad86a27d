/**
 * Cancels the second click of a double click in `root` if it hits another button or link than the first one did. That
 * happens when the first click opens or closes a dialog, or removes a row, so the user never aimed at that control.
 */
export function cancelStrayDoubleClicks(root: HTMLElement): void {
  let firstControl: Element | null = null;
  function handleClick(event: MouseEvent): void {
    const control = event.target instanceof Element ? event.target.closest("button, a") : null;
    if (event.detail <= 1) {
      firstControl = control;
    } else if (control && control !== firstControl) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  root.addEventListener("click", handleClick, { capture: true });
}
