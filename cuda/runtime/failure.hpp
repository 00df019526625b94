#pragma once
#include <cstdio>
#include <exception>
#include <new>
#include <string>

#include "include/plonkd.h"

namespace plonkd {

struct Failure {
  int status = PLONKD_OK;
  std::string message;

  explicit operator bool() const { return status != PLONKD_OK; }

  int report(char* text) const {
    if (*this) snprintf(text, PLONKD_MESSAGE_BYTES, "%s", message.c_str());
    return status;
  }
};

inline void require(bool holds, const char* otherwise) {
  if (!holds) throw Failure{PLONKD_INVALID, otherwise};
}

// No exception may cross the C interface.
template <class Action>
Failure attempt(const Action& action) {
  try {
    action();
    return {};
  } catch (const Failure& failure) {
    return failure;
  } catch (const std::bad_alloc&) {
    return {PLONKD_OUT_OF_MEMORY, "the host is out of memory"};
  } catch (const std::exception& error) {
    return {PLONKD_INVALID, error.what()};
  }
}

}  // namespace plonkd
