// Making, finding and listening to elements.

/**
 * Strings among its children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {...(string | Node)} children
 */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @type {<Found extends Element = HTMLElement>(selector: string, within?: ParentNode) => Found[]} */
export const all = (selector, within = document) => /** @type {any[]} */ ([...within.querySelectorAll(selector)]);

/** @type {<Found extends Element = HTMLElement>(selector: string, within?: ParentNode) => Found | null} */
export const first = (selector, within = document) => within.querySelector(selector);

/** @param {Event} event */
export const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/**
 * Handles an event in any element that fits the selector, also in one that is added later.
 * @template {keyof DocumentEventMap} Type
 * @template {Element} [Found=HTMLElement]
 * @param {Type} type @param {string} selector @param {(found: Found, event: DocumentEventMap[Type]) => unknown} handle
 */
export function on(type, selector, handle, capture = false) {
  const listener = (/** @type {DocumentEventMap[Type]} */ event) => {
    const found = targetOf(event).closest?.(selector);
    if (found) handle(/** @type {Found} */ (found), event);
  };
  document.addEventListener(type, listener, capture);
}
