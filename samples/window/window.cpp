#include "window/window.hpp"

#include <imgui.h>
#include <stb_image_write.h>

// Dear ImGui renamed both back ends during 1.89.
#if __has_include(<imgui_impl_sdlrenderer2.h>)
#include <imgui_impl_sdl2.h>
#include <imgui_impl_sdlrenderer2.h>
#define RENDERER(function) ImGui_ImplSDLRenderer2_##function
#else
#include <imgui_impl_sdl.h>
#include <imgui_impl_sdlrenderer.h>
#define RENDERER(function) ImGui_ImplSDLRenderer_##function
#endif

#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace {

void check(bool succeeded, const char* task) {
    if (!succeeded) throw std::runtime_error(std::string("cannot ") + task + ": " + SDL_GetError());
}

// The back end's functions gained an argument in later versions.
template <class Function, class First>
void call_back_end(Function function, First first, SDL_Renderer* renderer) {
    if constexpr (std::is_invocable_v<Function, First>) {
        function(first);
    } else {
        function(first, renderer);
    }
}

void set_style() {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    // From small to large, as `Canvas::text` expects. Without the file, Dear ImGui uses its own font.
    if (std::filesystem::exists(SAMPLES_FONT)) {
        for (const float size : {15.0F, 22.0F, 48.0F}) io.Fonts->AddFontFromFileTTF(SAMPLES_FONT, size);
    }
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowRounding = 6;
    style.FrameRounding = 4;
    style.GrabRounding = 4;
    style.WindowBorderSize = 0;
    style.AntiAliasedLinesUseTex = false;
    style.Colors[ImGuiCol_WindowBg] = {0.09F, 0.11F, 0.16F, 1};
}

}  // namespace

Window::Video::Video() {
    check(SDL_Init(SDL_INIT_VIDEO) == 0, "start SDL");
}

Window::Window(const char* title, int width, int height, bool vsync) {
    window_.reset(SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                                   SDL_WINDOW_RESIZABLE));
    check(window_ != nullptr, "open a window");
    SDL_SetWindowMinimumSize(window_.get(), 900, 500);
    renderer_.reset(SDL_CreateRenderer(window_.get(), -1, vsync ? SDL_RENDERER_PRESENTVSYNC : 0));
    check(renderer_ != nullptr, "draw in the window");
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    ImGui::CreateContext();
    set_style();
    call_back_end(ImGui_ImplSDL2_InitForSDLRenderer, window_.get(), renderer_.get());
    RENDERER(Init)(renderer_.get());
}

Window::~Window() {
    RENDERER(Shutdown)();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

bool Window::visible() {
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    return driver != "dummy" && driver != "offscreen";
}

bool Window::held(SDL_Scancode key) {
    return SDL_GetKeyboardState(nullptr)[key] != 0 && !ImGui::GetIO().WantTextInput;
}

// A frame takes at most one press or release, so that quick clicks stay apart however slow it is.
bool Window::begin_frame() {
    key_ = SDLK_UNKNOWN;
    bool clicked = false;
    SDL_Event event{};
    while (!clicked && key_ == SDLK_UNKNOWN && SDL_PollEvent(&event) != 0) {
        if (event.type == SDL_QUIT) return false;
        ImGui_ImplSDL2_ProcessEvent(&event);
        const bool fresh_key = event.type == SDL_KEYDOWN && event.key.repeat == 0;
        if (fresh_key && !ImGui::GetIO().WantTextInput) key_ = event.key.keysym.sym;
        if (event.type == SDL_MOUSEMOTION)
            mouse_ = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
        clicked = (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) &&
                  event.button.button == SDL_BUTTON_LEFT;
    }
    RENDERER(NewFrame)();
    ImGui_ImplSDL2_NewFrame();
#if IMGUI_VERSION_NUM < 18700  // It asks where the mouse is by now, instead of going by the events.
    if (clicked) {
        mouse_down_ = event.type == SDL_MOUSEBUTTONDOWN;
        mouse_ = {static_cast<float>(event.button.x), static_cast<float>(event.button.y)};
    }
    if (clicked || mouse_down_) ImGui::GetIO().MousePos = mouse_;
    ImGui::GetIO().MouseDown[0] = mouse_down_;
#endif
    ImGui::NewFrame();
    return true;
}

void Window::end_frame(const std::string& screenshot) {
    ImGui::Render();
    SDL_SetRenderDrawColor(renderer_.get(), 14, 17, 26, 255);
    SDL_RenderClear(renderer_.get());
    call_back_end(RENDERER(RenderDrawData), ImGui::GetDrawData(), renderer_.get());
    if (!screenshot.empty()) write_png(screenshot);
    SDL_RenderPresent(renderer_.get());
}

SDL_Texture* Window::upload(std::span<const std::uint32_t> pixels, int width) {
    if (!texture_) {
        texture_.reset(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_ABGR8888,
                                         SDL_TEXTUREACCESS_STREAMING, width,
                                         static_cast<int>(pixels.size()) / width));
        check(texture_ != nullptr, "make a texture");
    }
    SDL_UpdateTexture(texture_.get(), nullptr, pixels.data(), width * 4);
    return texture_.get();
}

void Window::write_png(const std::string& file) const {
    int width = 0;
    int height = 0;
    SDL_GetRendererOutputSize(renderer_.get(), &width, &height);
    const int pitch = width * 3;
    std::vector<unsigned char> pixels(static_cast<std::size_t>(pitch) * static_cast<std::size_t>(height));
    check(SDL_RenderReadPixels(renderer_.get(), nullptr, SDL_PIXELFORMAT_RGB24, pixels.data(), pitch) == 0,
          "read the window");

    // Through a stream, because stb's own writer does not notice a full disk.
    std::ofstream out(file, std::ios::binary);
    const auto write = [](void* stream, void* data, int size) {
        static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(data), size);
    };
    if (stbi_write_png_to_func(write, &out, width, height, 3, pixels.data(), pitch) == 0 || !out.flush()) {
        throw std::runtime_error("cannot write " + file);
    }
}
