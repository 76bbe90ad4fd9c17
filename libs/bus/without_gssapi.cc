// Debian's static ZeroMQ refers to Kerberos, which comes only as seven shared libraries. It calls
// them only for a socket that was set up for GSSAPI, and none of ours is.
#include <cstdlib>

extern "C" {

void* GSS_C_NT_HOSTBASED_SERVICE = nullptr;
void* GSS_C_NT_USER_NAME = nullptr;

void gss_accept_sec_context() { std::abort(); }
void gss_acquire_cred() { std::abort(); }
void gss_delete_sec_context() { std::abort(); }
void gss_display_name() { std::abort(); }
void gss_import_name() { std::abort(); }
void gss_init_sec_context() { std::abort(); }
void gss_release_buffer() { std::abort(); }
void gss_release_cred() { std::abort(); }
void gss_release_name() { std::abort(); }
void gss_unwrap() { std::abort(); }
void gss_wrap() { std::abort(); }
}
