\name{analyse_study}
\alias{analyse_study}
\alias{fit_model}
\alias{read_transitions}
\alias{print.keymix_results}
\title{Run keymix on Logs or Intervals}
\description{
\code{analyse_study} runs \command{keymix analyse}, which fits and compares the models and writes
the manuscript and the report. \code{fit_model} runs \command{keymix fit}, which fits one model.
\code{read_transitions} runs \command{keymix transitions}, which labels the intervals of raw logs.
}
\usage{
analyse_study(input, ..., out = tempfile("keymix-"), quiet = !interactive())

fit_model(input, ..., out = tempfile("keymix-"), quiet = !interactive())

read_transitions(input, ..., quiet = !interactive())
}
\arguments{
  \item{input}{Paths of logs, tables, directories or a study file; or a data frame.}
  \item{...}{The command's options, with underscores for hyphens: \code{min_iki = 30}. A flag takes
    \code{TRUE}, and a list or repeatable option a vector. Names give pairs, as in
    \code{column = c(iki = "rt")} and \code{levels = list(time = c("pre", "post"))}. \code{formula}
    takes R formulas, and \code{design} a data frame. An R factor named in \code{by} keeps its level
    order.}
  \item{out}{The output directory. The default is deleted when R exits.}
  \item{quiet}{Whether to omit the message that keymix has started.}
}
\details{
The program is the launcher or jar that the environment variable \env{KEYMIX} names, or else
\command{keymix} on the \env{PATH}.
}
\value{
\code{analyse_study} and \code{fit_model} return a list of class \code{keymix_results}. It has a
data frame for each CSV file in \code{out}, such as \code{cells}, \code{contrasts},
\code{parameters} and \code{convergence}; the \code{draws} of each model; the output
\code{directory}; and the lines of the \code{summary}.

\code{read_transitions} returns a data frame with a row for each transition, and the attribute
\code{summary}.
}
\section{Conditions}{
\describe{
  \item{\code{keymix_error}}{keymix was not found, or failed. Invalid data or options also have the
    class \code{keymix_input_error}.}
  \item{\code{keymix_convergence_warning}}{The models in its field \code{models} did not converge.
    Their rows have \code{converged = FALSE}.}
  \item{\code{keymix_incomplete_warning}}{A stage after the fit failed, so some results are missing.}
  \item{\code{keymix_note}}{A message for each note on the data.}
}
}
\seealso{\code{\link{as_draws_df.keymix_results}}}
\examples{
\dontrun{
results <- analyse_study("logs", design = "design.csv", by = "language", out = "results")
subset(results$contrasts, kind == "main")
}
}
