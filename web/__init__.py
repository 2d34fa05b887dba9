"""The line to the browser: HTTP, signalling, WebRTC and the page."""
