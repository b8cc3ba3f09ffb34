// Starts processes by forking one that has loaded all that they need.
#pragma once

#include <string>
#include <vector>

namespace gen_tests {

struct Launch {
  std::string message;
  std::vector<int> descriptors;
};

// Answers each message on the `requests` socket with a new process, and returns only in those.
// It allocates nothing meanwhile, so all of them start from the same heap.
//
// A message's first descriptor is a socket for news of the process. That gets the process's id,
// and then its exit status or negated signal. The id is not used again until the socket is closed.
Launch serve_launches(int requests);

}  // namespace gen_tests
