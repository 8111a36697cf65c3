package io.tealrun;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.Context;
import java.io.IOException;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.Test;

/** The build replaces the HTTP client that Azure's credentials sign in with. */
class AzureHttpClientTest {
  @Test
  void azureFindsAClientThatWorks() throws IOException {
    try (var server = new MockWebServer()) {
      server.enqueue(new MockResponse.Builder().body("token").build());
      server.start();
      var request = new HttpRequest(HttpMethod.POST, server.url("/").url()).setBody("grant");

      try (HttpResponse response = HttpClient.createDefault().sendSync(request, Context.NONE)) {
        assertThat(response.getBodyAsBinaryData()).hasToString("token");
      }
    }
  }
}
