// Sends the user's actions to the server in order, and asks for confirmation where the server requires it.

import { getElement } from './dom.js';

export const CONFIRMATION_REQUIRED = 428;
const CONFIRM_LABELS = { STUDY: 'Discard', DESIGN: 'Continue', FILE: 'Replace', VALUES: 'Discard' };

/** The error of the last action, keyed by the name of the field or the area in which it appears. */
export const actionErrors = new Map();

let actionQueue = Promise.resolve();
let dialogQueue = Promise.resolve();
let pendingActionCount = 0;
let onQueueEmpty;
let isStopped = false;

export const setQueueListener = (listener) => (onQueueEmpty = listener);
export const isQueueEmpty = () => pendingActionCount === 0;
export const stopQueue = () => (isStopped = true);
export const isQueueStopped = () => isStopped;

/** Runs `action` after all pending actions, and calls the queue listener once none is left. */
export function enqueueAction(action, errorKey = 'uploads') {
  pendingActionCount++;
  actionQueue = actionQueue
    .then(() => isStopped || action())
    .catch((error) => actionErrors.set(errorKey, error.message))
    .then(() => --pendingActionCount > 0 || isStopped || onQueueEmpty())
    .catch(reportError);
}

export function enqueueUpdate(action, query, body, errorKey = 'uploads') {
  enqueueAction(() => {
    for (const key of [errorKey, 'uploads', 'run']) actionErrors.delete(key);
    return postAction(action, query, body);
  }, errorKey);
}

/** Resolves to false if the user declines the action. */
export async function postAction(action, query = {}, body = undefined) {
  const response = await fetch(`${action}?${new URLSearchParams(query)}`, { method: 'POST', body });
  if (response.status === CONFIRMATION_REQUIRED) {
    const loss = response.headers.get('Keymix-Loss');
    return (await askConfirmation(loss, await response.text())) && postAction(action, { ...query, confirm: loss }, body);
  }
  if (!response.ok) throw new Error(await response.text());
  return true;
}

/** Resolves to whether the user accepts `loss`, which `message` describes. */
export function askConfirmation(loss, message) {
  dialogQueue = dialogQueue.then(() => new Promise((resolve) => {
    const dialog = getElement('confirm');
    getElement('confirm-text').textContent = message;
    getElement('confirm-yes').textContent = CONFIRM_LABELS[loss];
    getElement('confirm-yes').onclick = () => dialog.close('yes');
    getElement('confirm-no').onclick = () => dialog.close();
    dialog.returnValue = '';
    dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes'), { once: true });
    dialog.showModal();
  }));
  return dialogQueue;
}
