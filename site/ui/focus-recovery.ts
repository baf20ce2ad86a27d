const OVERLAY_SELECTOR = "dialog, :popover-open";
/** The attributes whose change can make an element unfocusable while it stays in the document. */
const OBSERVED_ATTRIBUTES = ["class", "disabled", "hidden", "inert", "open"];

function canHoldFocus(element: HTMLElement): boolean {
  return element.checkVisibility({ visibilityProperty: true }) && !element.matches(":disabled, [inert], [inert] *");
}

/** Focuses `element` without scrolling. A container is made focusable until it loses the focus. */
function focusFallback(element: HTMLElement): void {
  if (element.tabIndex < 0 && !element.hasAttribute("tabindex")) {
    element.tabIndex = -1;
    element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
  }
  element.focus({ preventScroll: true });
}

/**
 * Returns `focused` and its ancestors, nearest first. Inside a dialog or a popover, the ancestors end at that overlay,
 * and the list continues with `previousCandidates`, which start at the control that opened it.
 */
function listCandidates(focused: HTMLElement, previousCandidates: HTMLElement[]): HTMLElement[] {
  const overlay = focused.closest(OVERLAY_SELECTOR);
  const candidates: HTMLElement[] = [];
  for (let element: HTMLElement | null = focused; element; element = element.parentElement) {
    candidates.push(element);
    if (element === overlay) return [...candidates, ...previousCandidates.filter((other) => !overlay.contains(other))];
  }
  return candidates;
}

/**
 * Keeps the keyboard focus from moving to `<body>`. When the focused element in `root` is removed, disabled or hidden,
 * its nearest remaining ancestor gets the focus, so Tab continues from the same part of the page. If a whole dialog
 * closes, the control that opened it does, or else that control's nearest remaining ancestor.
 */
export function watchFocusLoss(root: HTMLElement): void {
  let candidates: HTMLElement[] = [];
  root.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLElement) candidates = listCandidates(target, candidates);
  });

  function recoverFocus(): void {
    const [focused] = candidates;
    // Without this check, an embedded page would take the focus from its host page.
    if (!focused || !document.hasFocus()) return;
    // A disabled or hidden element remains the active element until the browser's next rendering step.
    const hasMoved = document.activeElement !== focused && document.activeElement !== document.body;
    if (hasMoved || canHoldFocus(focused)) return;
    const fallback = candidates.find(canHoldFocus);
    if (fallback) focusFallback(fallback);
  }
  let pendingFrame = 0;
  new MutationObserver(() => {
    cancelAnimationFrame(pendingFrame);
    // Checking an element that is still in the document forces a layout, so that waits for the frame, which needs one.
    if (candidates[0]?.isConnected) pendingFrame = requestAnimationFrame(recoverFocus);
    else recoverFocus();
  }).observe(root, {
    childList: true,
    subtree: true,
    attributeFilter: OBSERVED_ATTRIBUTES,
  });
}
