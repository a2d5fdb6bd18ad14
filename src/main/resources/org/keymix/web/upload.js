// Collects dropped or selected files, and uploads each as the body of one request.

import { CONFIRMATION_REQUIRED } from './api.js';

const DATA_ZIP_PATH = 'input/data.zip';
const STUDY_FILE_NAME = 'study.toml';

/** Returns the files of a file input, named relative to the selected directory's parent, and clears the input. */
export function takeSelectedFiles(input) {
  const files = [...input.files].map((file) => ({ file, name: file.webkitRelativePath || file.name }));
  input.value = '';
  return files;
}

/** Returns the dropped files, recursing into directories. Must be called synchronously in the drop handler. */
export async function collectDroppedFiles(dataTransfer) {
  const entries = [...dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  const files = [];
  const visitEntry = async (entry) => {
    if (entry.isFile) {
      // An unreadable entry is retained with a null file, so that the error can name it.
      const file = await new Promise((resolve) => entry.file(resolve, () => resolve(null)));
      files.push({ file, name: entry.fullPath.slice(1) });
      return;
    }
    const reader = entry.createReader();
    // readEntries returns the directory in batches; an empty batch marks the end.
    for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
      for (const child of batch) await visitEntry(child);
    }
  };
  for (const entry of entries) await visitEntry(entry);
  return files;
}

const isHidden = (name) => /(^|\/)(\.|__MACOSX\/)/.test(name);

/** Returns the directories, each with its final slash, that hold an unpacked zip from Download everything. */
function findUnpackedStudies(files) {
  const names = new Set(files.map(({ name }) => name));
  return [...names].filter((name) => ('/' + name).endsWith('/' + DATA_ZIP_PATH))
    .map((name) => name.slice(0, -DATA_ZIP_PATH.length))
    .filter((directory) => names.has(directory + STUDY_FILE_NAME));
}

/** If `files` are one unpacked download, returns its study file and inputs as a single upload that restores the study. */
export function packUnpackedStudy(files) {
  const [directory] = findUnpackedStudies(files);
  if (directory === undefined || files.some(({ name }) => !name.startsWith(directory) && !isHidden(name))) return null;
  const parts = files.map(({ file, name }) => ({ file, path: name.slice(directory.length) }))
    .filter(({ path }) => [STUDY_FILE_NAME, 'cells.csv'].includes(path) || (path.startsWith('input/') && !isHidden(path)));
  return {
    name: directory.slice(0, -1) || 'keymix-study',
    file: parts.every(({ file }) => file) ? new Blob(parts.map(({ file }) => file)) : null,
    unpackedFiles: parts.map(({ file, path }) => ({ path, byteCount: file?.size })),
  };
}

/** Returns a message if `files` include settings, or inputs that belong to settings, which adding them does not apply. */
export function describeUnappliedSettings(files) {
  const entry = files.find(({ name }) => /(^|\/)(study|names)\.toml$/.test(name) || ('/' + name).endsWith('/' + DATA_ZIP_PATH));
  return entry && `The settings of the earlier run that ${entry.name} belongs to. To repeat that run, add the whole download by itself, or give its study.toml to keymix analyse.`;
}

/** Excludes the files listed in an output manifest, as the command line does: some result tables parse as data. */
export async function excludeResultFiles(files) {
  const resultNames = new Set();
  // Beside other files, the copies of the inputs in an unpacked download would duplicate them.
  const excludedDirectories = findUnpackedStudies(files).map((directory) => directory + 'input/');
  for (const { file, name } of files.filter((entry) => entry.file?.name === '.keymix-files')) {
    const directory = name.slice(0, -file.name.length);
    for (const line of (await file.text()).split(/\r?\n/)) resultNames.add(directory + line.slice(line.indexOf(' ') + 1));
  }
  return files.filter(({ name }) => !resultNames.has(name) && !excludedDirectories.some((directory) => name.startsWith(directory)));
}

/**
 * Resolves to `{ message, loss }`. `message` is empty if the file is accepted, and `loss` is set if the server requires confirmation.
 * Rejects on a server error, such as a full disk, which would also affect the remaining files.
 */
export function uploadFile({ file, name, unpackedFiles }, query, signal, onProgress) {
  const unreadableMessage = `${name}: it cannot be read. Close it in other programs, or copy it first.`;
  if (!file) return Promise.resolve({ message: unreadableMessage });
  // Unlike fetch, XMLHttpRequest reports upload progress.
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const abortRequest = () => request.abort();
    signal.addEventListener('abort', abortRequest);
    request.upload.onprogress = (event) => onProgress(event.loaded);
    request.onloadend = () => {
      signal.removeEventListener('abort', abortRequest);
      if (request.status === 500) reject(new Error(request.responseText));
      else resolve({
        message: request.status === 204 || signal.aborted ? '' : request.responseText || unreadableMessage,
        loss: request.status === CONFIRMATION_REQUIRED && request.getResponseHeader('Keymix-Loss'),
      });
    };
    const parameters = new URLSearchParams({ ...query, name, ...(unpackedFiles && { files: JSON.stringify(unpackedFiles) }) });
    request.open('POST', `${unpackedFiles ? 'restore' : 'add'}?${parameters}`);
    request.send(file);
  });
}
