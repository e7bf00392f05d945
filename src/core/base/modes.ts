// The modes of git's tree entries.

export const FILE_MODE = '100644';
export const EXECUTABLE_MODE = '100755';
export const LINK_MODE = '120000';
export const FOLDER_MODE = '40000';
export const SUBMODULE_MODE = '160000';
