/** Makes HTTP requests: downloads, pages of REST APIs, and webhook posts. */
package io.tealrun.internal.http;
