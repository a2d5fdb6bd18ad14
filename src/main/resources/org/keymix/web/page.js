// The entry point. Posts user actions to the server, which holds the session state, and renders that state.

import { actionErrors, askConfirmation, enqueueAction, isQueueEmpty, isQueueStopped, postAction, setQueueListener, stopQueue } from './api.js';
import { createColumnList } from './columns.js';
import { createElement, createLinkButton, createList, createMessage, formatBytes, formatCount, getElement, renderIfChanged, setProgress } from './dom.js';
import { initialiseGrid } from './grid.js';
import { createErrorBox, createNotesBox, renderPreview, resetPreview } from './preview.js';
import { renderReportStep } from './report.js';
import { formatRoleTitles, listUndecidedRoles } from './roles.js';
import {
  collectFieldErrors, createAllFields, createChangedSettingsList, createField, createReferencedFields, createRemoveFileButton, createStageFields,
  getTitle, initialiseForm, revealField, setUploads, updateFields,
} from './settings.js';
import { collectDroppedFiles, describeUnappliedSettings, excludeResultFiles, packUnpackedStudy, takeSelectedFiles, uploadFile } from './upload.js';

const ACTIVE_POLL_INTERVAL_MS = 250;
const IDLE_POLL_INTERVAL_MS = 5000;
const POINTER_UP_TIMEOUT_MS = 1000;

/** Announces each new state version to the other tabs, which would otherwise show stale values until their next poll. */
const versionChannel = new BroadcastChannel(location.pathname);

let stateVersion = '';
let view;
let job = null;
let uploadLimits;
let uploadController = null;
let uploadErrors = [];
let isRunRequested = false;
let pollTimer;
let pointerUpPromise;

const pollState = () => enqueueAction(() => {});
const isAnalysisRunning = () => job?.type === 'ANALYSIS';
const isLocked = () => isRunRequested || (Boolean(job) && job.type !== 'PREVIEW');
const getDataUploads = () => view.uploads.filter((upload) => upload.label.role === 'data');
const sumBytes = (uploads) => uploads.reduce((sum, upload) => sum + upload.byteCount, 0);

async function refreshState() {
  clearTimeout(pollTimer);
  let snapshot;
  try {
    snapshot = await (await fetch('state?version=' + stateVersion)).json();
  } catch {
    // A request also fails during system suspend, so polling continues.
    pollTimer = setTimeout(pollState, IDLE_POLL_INTERVAL_MS);
    return isQueueStopped() || setStoppedMessage('To continue, start keymix again. It opens a new page.');
  }
  await pointerUpPromise;
  if (isQueueStopped()) return;
  setStoppedMessage('');
  const previous = { wasRunning: isAnalysisRunning(), view };
  if (snapshot.version !== stateVersion) versionChannel.postMessage(snapshot.version);
  ({ version: stateVersion, job } = snapshot);
  view = snapshot.view ?? view;
  if (previous.view && previous.view.studyNumber !== view.studyNumber) resetStudyState();
  if (previous.wasRunning && !isAnalysisRunning()) actionErrors.delete('uploads');
  const isIdle = isQueueEmpty();
  const needsPreview = getDataUploads().length > 0 && view.previewFreshness !== 'CURRENT';
  let invalidOption;
  if (isAnalysisRunning()) isRunRequested = false;
  else if (isIdle && !job && needsPreview) enqueueAction(() => postAction('read'));
  else if (isIdle && !job && isRunRequested) invalidOption = startAnalysis();
  renderPage(needsPreview, isIdle);
  updateFocus(previous, invalidOption);
  pollTimer = setTimeout(pollState, job ? ACTIVE_POLL_INTERVAL_MS : IDLE_POLL_INTERVAL_MS);
}

/** Discards the page's own state, which belongs to the previous study. */
function resetStudyState() {
  for (const key of actionErrors.keys()) if (key !== 'uploads') actionErrors.delete(key);
  for (const id of ['pasted-options', 'new-column']) getElement(id).value = '';
  if (view.uploads.length === 0) uploadErrors = [];
  resetPreview();
}

/** `updatesValues` is false while actions are pending, since the server's stale values would overwrite the user's edits. */
function renderPage(needsPreview, updatesValues) {
  const dataUploads = getDataUploads();
  setUploads(view.uploads);
  updateLock();
  renderDataStep(dataUploads);
  for (const id of ['step-preview', 'step-run']) getElement(id).classList.toggle('inactive', dataUploads.length === 0);
  getElement('preview-bar').hidden = isAnalysisRunning() || !needsPreview;
  getElement('step-preview').setAttribute('aria-busy', needsPreview);
  setProgress(getElement('preview-bar'), job?.fraction);
  renderPreview(view, updatesValues);
  renderRunStep(updatesValues);
  renderReportStep(view, job);
  if (updatesValues) updateFields(view);
}

function updateLock() {
  for (const fieldset of document.querySelectorAll('.idle-only')) fieldset.disabled = isLocked();
}

function renderDataStep(dataUploads) {
  getElement('step-data').classList.toggle('has-uploads', view.uploads.length > 0);
  getElement('demo-prompt').hidden = view.uploads.length > 0 || Boolean(view.lastAnalysis);
  getElement('uploads').hidden = !getElement('demo-prompt').hidden;
  getElement('demo-notice').hidden = !view.simulated;
  getElement('file-details').hidden = dataUploads.length === 0;
  getElement('file-count').textContent = `${formatCount(dataUploads.length, 'file')}, ${formatBytes(sumBytes(dataUploads))}`;
  renderIfChanged(getElement('file-list'), dataUploads, () => createList(dataUploads, ({ label, byteCount, ignored }) => [
    createElement('span', { class: 'name' }, label.name),
    createElement('span', { class: 'muted' }, ignored ? 'ignored' : formatBytes(byteCount)),
    createRemoveFileButton(label.name),
  ]));
  const actionError = actionErrors.get('uploads');
  renderIfChanged(getElement('upload-errors'), [uploadErrors, actionError], () => [
    actionError && createElement('p', { class: 'box error message' }, actionError),
    uploadErrors.length > 0 && createElement('div', { class: 'box error' },
      createElement('h3', {}, 'Not added'), createList(uploadErrors, (message) => createElement('span', { class: 'name message' }, message))),
  ]);
}

function renderRunStep(updatesValues) {
  if (updatesValues) {
    renderIfChanged(getElement('columns'), [view.preview, view.columnSelections, view.listItems], () => view.preview && createColumnList(view));
  }
  renderIfChanged(getElement('notices'), view.notices, () => createNotesBox(view.notices));
  renderIfChanged(getElement('changed-settings'), [view.formValues, view.uploads], () => createChangedSettingsList(view));
  getElement('paste-error').textContent = actionErrors.get('paste') ?? '';
  const error = actionErrors.has('run') ? { message: actionErrors.get('run') } : view.analysisError;
  renderIfChanged(getElement('run-error'), error, () => error && createRunErrorBox(error));
  getElement('run-row').hidden = isAnalysisRunning();
  getElement('run-progress').hidden = !isAnalysisRunning();
  if (isAnalysisRunning()) {
    getElement('run-stage').textContent = job.cancelled ? 'Stopping …' : `${Math.floor(100 * job.fraction)}% · ${job.stage}`;
    setProgress(getElement('run-bar'), job.fraction);
  }
}

function createRunErrorBox({ message, option, cancelled }) {
  const heading = 'The analysis could not be run';
  if (cancelled) return createElement('p', { class: 'box' }, message);
  if (!option) return createErrorBox(heading, message, createReferencedFields([message]));
  return createErrorBox(heading, '', createElement('p', {}, createMessage(describeInvalidSetting(option)), ' ', createLinkButton('Show it', () => revealField(option))));
}

const describeInvalidSetting = (name) => `Correct the setting ${getTitle(name)} (--${name}).`;

/** Updates the focus, the scroll position and the live region for the changes since `previous`. */
function updateFocus(previous, invalidOption) {
  // The focus does not move to Cancel, where a second Enter would stop the run.
  if (isAnalysisRunning() && !previous.wasRunning) getElement('run-progress').focus();
  if (view.preview && !previous.view?.preview) getElement('live-region').textContent = 'The data have been read. Check them in step 2.';
  const hasNewError = previous.view && view.analysisError && JSON.stringify(view.analysisError) !== JSON.stringify(previous.view.analysisError);
  const failedOption = invalidOption ?? (hasNewError && view.analysisError.option);
  if (view.lastAnalysis && view.lastAnalysis.sequenceNumber !== previous.view?.lastAnalysis?.sequenceNumber) {
    getElement('report-title').focus();
    getElement('report-title').scrollIntoView();
  } else if (failedOption) revealField(failedOption);
  else if (previous.wasRunning && !isAnalysisRunning()) getElement('run').focus();
}

/** `pendingFiles` is an array of `{ file, name }`, or a promise of one. */
function addFiles(pendingFiles, query = {}) {
  enqueueAction(async () => {
    const allFiles = await pendingFiles;
    const unpackedStudy = !query.role && packUnpackedStudy(allFiles);
    const files = unpackedStudy ? [unpackedStudy] : await excludeResultFiles(allFiles);
    const totalBytes = files.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);
    const excludedCount = allFiles.length - files.length;
    uploadErrors = unpackedStudy ? [] : [
      excludedCount > 0 && `Earlier results of keymix, which are not data: ${formatCount(excludedCount, 'file')}.`,
      describeUnappliedSettings(allFiles),
    ].filter(Boolean);
    for (const key of ['uploads', 'run']) actionErrors.delete(key);
    // The server also rejects these cases, but a browser may not read a response while it is still uploading.
    if (isLocked()) throw new Error('The analysis is running. Wait for it, or cancel it.');
    const { maxBytes, maxFileCount } = uploadLimits;
    if (view.uploads.length + files.length > maxFileCount || sumBytes(view.uploads) + totalBytes > maxBytes) {
      throw new Error(`Adding ${formatCount(files.length, 'file')} (${formatBytes(totalBytes)}) would exceed the total upload limit of ` +
        `${formatCount(maxFileCount, 'file')} or ${formatBytes(maxBytes)}. Upload only the files of this study.`);
    }
    if (allFiles.length === 0) throw new Error('The selection contains no files. If it is inside a zip or an e-mail, save it to a directory first.');
    await uploadFiles(files, totalBytes, files.length > 1 ? { ...query, batch: '' } : query);
  });
}

async function uploadFiles(files, totalBytes, query) {
  uploadController = new AbortController();
  getElement('upload-progress').hidden = false;
  let uploadedBytes = 0;
  // Each kind of loss is asked about once per selection.
  const isAcceptedByLoss = new Map();
  const uploadEntry = async (entry) => {
    const confirm = [...isAcceptedByLoss].filter(([, isAccepted]) => isAccepted).map(([loss]) => loss).join();
    const { message, loss } = await uploadFile(entry, { ...query, confirm }, uploadController.signal, showProgress);
    if (!loss) return message;
    if (!isAcceptedByLoss.has(loss)) isAcceptedByLoss.set(loss, await askConfirmation(loss, message));
    return isAcceptedByLoss.get(loss) ? uploadEntry(entry) : `${entry.name}: you chose to keep what it would replace.`;
  };
  const showProgress = (byteCount) => setProgress(getElement('upload-bar'), (uploadedBytes + byteCount) / totalBytes);
  for (const [index, entry] of files.entries()) {
    getElement('upload-stage').textContent = `Adding ${entry.name}`;
    try {
      const message = await uploadEntry(entry);
      if (uploadController.signal.aborted) throw new Error('The upload was cancelled.');
      if (isAcceptedByLoss.get('STUDY') === false) break;
      if (message) uploadErrors.push(message);
    } catch (error) {
      uploadErrors.push(`${files.length - index} of ${formatCount(files.length, 'file')}, from ${entry.name} on. ${error.message}`);
      break;
    }
    uploadedBytes += entry.file?.size ?? 0;
  }
  getElement('upload-progress').hidden = true;
}

/** Locks the fields at once. The analysis starts when all edits are stored and the data have been read. */
function requestAnalysis() {
  actionErrors.delete('run');
  isRunRequested = true;
  updateLock();
  pollState();
}

/** Starts the analysis, unless the page shows why it would fail or be wrong. Returns the name of any invalid option. */
function startAnalysis() {
  const [invalidOption] = Object.keys(collectFieldErrors({ ...view, analysisError: null }));
  const unreadableCount = view.formValues['skip-unreadable'] ? 0 : view.layout.unreadableFiles.length;
  const undecidedRoles = listUndecidedRoles(view);
  const obstacle = (invalidOption && `Correct the setting ${getTitle(invalidOption)}.`)
    || (unreadableCount > 0 && `${formatCount(unreadableCount, 'file')} cannot be read. Correct, remove or skip them in step 2.`)
    || (!view.preview && 'The data cannot be read. Correct them in step 2.')
    || (undecidedRoles.length > 0 && `In step 2, select a column or None for: ${formatRoleTitles(undecidedRoles)}.`);
  if (obstacle) {
    isRunRequested = false;
    actionErrors.set('run', obstacle);
    if (!invalidOption) queueMicrotask(() => getElement('run').focus());
  } else {
    enqueueAction(() => postAction('run').finally(() => (isRunRequested = false)), 'run');
  }
  return invalidOption;
}

/** Replaces the steps with `message`, or restores them if it is empty. */
function setStoppedMessage(message) {
  getElement('main').hidden = getElement('quit').hidden = Boolean(message);
  getElement('stopped').hidden = !message;
  getElement('stopped-message').textContent = message;
  if (message) getElement('stopped').querySelector('h2').focus();
}

function addEventListeners() {
  const addClickListener = (id, listener) => getElement(id).addEventListener('click', listener);
  for (const id of ['files', 'directory']) {
    addClickListener('choose-' + id, () => getElement(id).click());
    getElement(id).addEventListener('change', () => addFiles(takeSelectedFiles(getElement(id))));
  }
  addClickListener('cancel-upload', () => uploadController.abort());
  addClickListener('demo', () => enqueueAction(async () => {
    uploadErrors = [];
    getElement('demo').textContent = 'Simulating the logs …';
    isRunRequested = await postAction('demo').finally(() => (getElement('demo').textContent = 'Try the demo'));
  }));
  addClickListener('clear', () => enqueueAction(async () => {
    if (!(await postAction('clear'))) return;
    uploadErrors = [];
    actionErrors.clear();
    getElement('choose-files').focus();
  }));
  addClickListener('show-reading', pollState);
  addClickListener('apply-pasted', () => enqueueAction(async () => {
    for (const key of ['paste', 'run']) actionErrors.delete(key);
    await postAction('set', {}, getElement('pasted-options').value);
    getElement('pasted-options').value = '';
  }, 'paste'));
  addClickListener('run', requestAnalysis);
  for (const id of ['cancel', 'cancel-export']) addClickListener(id, () => enqueueAction(() => postAction('cancel')));
  addClickListener('quit', async () => {
    // A connection error means that the server has already stopped.
    if (!(await postAction('quit').catch(() => true))) return;
    stopQueue();
    setStoppedMessage('Its temporary copies of your files have been removed. You can close this tab.');
    uploadController?.abort();
  });

  // The first click or Enter may put another button under the pointer or the focus, so repeats activate nothing.
  const suppressRepeat = (event) => {
    const isRepeat = event.type === 'click' ? event.detail > 1 : event.repeat && event.key === 'Enter';
    if (!isRepeat || !event.target.closest('button, a')) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const type of ['click', 'keydown']) addEventListener(type, suppressRepeat, { capture: true });

  // Another tab may have changed the state since the last poll.
  addEventListener('focus', () => view && pollState());
  versionChannel.addEventListener('message', (event) => view && event.data > stateVersion && pollState());

  // A pointerdown on a button blurs and submits the focused field. Rendering before pointerup could move the button and lose the click.
  addEventListener('pointerdown', () => {
    pointerUpPromise = new Promise((resolve) => {
      addEventListener('pointerup', () => setTimeout(resolve), { once: true });
      setTimeout(resolve, POINTER_UP_TIMEOUT_MS);
    });
  });

  // The entire window is the drop target, because the default action of a drop navigates to the file.
  const createDragListener = (isDragging) => (event) => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.toggle('dragging', isDragging);
    if (event.type === 'drop') addFiles(collectDroppedFiles(event.dataTransfer));
  };
  addEventListener('dragover', createDragListener(true));
  addEventListener('dragleave', createDragListener(false));
  addEventListener('drop', createDragListener(false));
}

setQueueListener(refreshState);
addEventListeners();
initialiseGrid();
// A Web Lock prevents the browser from freezing the tab, which would stop the polling and trigger the server's idle timeout.
navigator.locks?.request('keymix', { mode: 'shared' }, () => new Promise(() => {}));
enqueueAction(async () => {
  const serverInfo = await (await fetch('about')).json();
  uploadLimits = serverInfo.limits;
  initialiseForm(serverInfo.fields, addFiles);
  getElement('version').textContent = 'keymix ' + serverInfo.version;
  getElement('design-field').append(createField('design'));
  getElement('reading-fields').append(...createStageFields('READING'));
  renderIfChanged(getElement('settings'), 0, createAllFields);
});
