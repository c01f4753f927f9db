// The package @surefoot-go/client. Its source is in host/page/js, and .ci/web compiles it.
export { connect } from './connect.js';
export { showNotices } from './notice.js';
