// DOM and formatting helpers. Only elements and text nodes are created, so user text is never parsed as HTML.

export const getElement = (id) => document.getElementById(id);

/** A function-valued attribute becomes an event listener. False attributes and falsy children are omitted. */
export function createElement(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value);
  }
  element.append(...flattenChildren(children));
  return element;
}

const flattenChildren = (children) => children.flat(Infinity).filter((child) => child || child === 0);
const renderedJsonByElement = new WeakMap();
const dirtyControls = new WeakSet();

/**
 * Replaces the children of `parent` if `data` has changed since the last call, and restores the keyboard focus and the
 * expanded details. While the user has uncommitted text in `parent`, it is left to a later call.
 */
export function renderIfChanged(parent, data, createChildren) {
  const json = JSON.stringify(data ?? null);
  const focused = parent.contains(document.activeElement) && document.activeElement;
  if (renderedJsonByElement.get(parent) === json || dirtyControls.has(focused)) return;
  renderedJsonByElement.set(parent, json);
  const findReplacement = ({ dataset: { key } }) => key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const expandedDetails = [...parent.querySelectorAll('details[open][data-key]')];
  parent.replaceChildren(...flattenChildren([createChildren()]));
  for (const details of expandedDetails) findReplacement(details)?.setAttribute('open', '');
  if (focused) {
    const replacement = findReplacement(focused);
    (replacement || parent.closest('section').querySelector('h2')).focus({ preventScroll: !replacement });
  }
}

/** Calls `commit` with the text of `control` when the user leaves it, or presses Enter in a single line, after typing. */
export function bindTextControl(control, commit) {
  control.addEventListener('input', () => dirtyControls.add(control));
  const commitIfDirty = () => dirtyControls.delete(control) && commit(control.value);
  for (const type of ['change', 'blur']) control.addEventListener(type, commitIfDirty);
  control.addEventListener('keydown', (event) => event.key === 'Enter' && !event.isComposing && control.matches('input') && commitIfDirty());
}

/** Shows `value`, even in the focused control, unless the user has typed in it since its last commit. */
export function updateTextControl(control, value) {
  if (!dirtyControls.has(control) && control.value !== value) control.value = value;
}

export function createLinkButton(text, click, label = false) {
  return createElement('button', { type: 'button', class: 'link-button', 'aria-label': label, click }, text);
}

/** Returns the nodes of `message`, with each option name in a code element, and each caret below its character. */
export function createMessage(message) {
  // Splitting yields prose, then the marked line, the caret's indentation and the carets, and so on.
  const parts = message.split(/\n(.*)\n( *)(\^+)(?:\n|$)/);
  return parts.map((part, index) => {
    if (index % 4 === 0) return part.split(/(--[a-z][a-z-]*)/).map((text, textIndex) => (textIndex % 2 ? createElement('code', {}, text) : text));
    if (index % 4 > 1) return false;
    const start = parts[index + 1].length;
    const end = start + parts[index + 2].length;
    // The caret is positioned by the marked element, so it lines up in any font and script, and after a line wrap.
    return createElement('code', { class: 'marked-line' },
      part.slice(0, start).trimStart(), createElement('span', { class: 'marked' }, part.slice(start, end) || ' '), part.slice(end));
  });
}

export const formatNumber = (value) => value.toLocaleString('en');
export const pluraliseNoun = (count, noun) => (count === 1 ? noun : noun + 's');
export const formatCount = (count, noun) => `${formatNumber(count)} ${pluraliseNoun(count, noun)}`;

export function formatBytes(byteCount) {
  return byteCount < 1 << 20 ? `${Math.ceil(byteCount / 1024)} kB` : `${formatNumber(Math.round(byteCount / (1 << 20)))} MB`;
}

const MAX_ROWS = 500;

/** Creates rows for the first `maxRows` of `items`, and one overflow row that counts the rest. */
export function createTruncatedRows(items, createRow, createOverflowRow, maxRows = MAX_ROWS) {
  const omittedCount = items.length - maxRows;
  return [items.slice(0, maxRows).map(createRow), omittedCount > 0 && createOverflowRow(`and ${formatNumber(omittedCount)} more`)];
}

export function createList(items, createContent, maxRows = MAX_ROWS) {
  const createItem = (content) => createElement('li', {}, content);
  return createElement('ul', { class: 'list' }, createTruncatedRows(items, (item) => createItem(createContent(item)), createItem, maxRows));
}

/** A zero or undefined `fraction` makes the progress bar indeterminate. */
export function setProgress(progressBar, fraction) {
  if (fraction) progressBar.value = fraction;
  else progressBar.removeAttribute('value');
}
